"""The genre that counts for an article, as SQL for queries on `articles`."""

NEWS, OPINION = "news", "opinion"
UNLISTED = ("promotion", "filler")  # the genres that stay out of editions
MIN_CONFIDENCE = 0.5

_LABEL = "SELECT label FROM effective_labels WHERE item = 'a' || articles.id AND task = 'genre'"
GENRE = f"coalesce(({_LABEL} AND (accepted OR confidence >= {MIN_CONFIDENCE})), '{NEWS}')"
ACCEPTED_GENRE = f"({_LABEL} AND accepted)"
