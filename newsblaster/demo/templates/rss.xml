{% import "links.html" as links %}
<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel>
    <title>{{ outlet.name }}</title>
    <link>{{ links.home(outlet) }}</link>
    <description>{{ links.notice }}</description>
    {% for article in articles %}
    <item>
      <title>{{ article.title }}</title>
      <link>{{ links.page(outlet, article) }}?utm_source=rss</link>
      <guid>{{ links.page(outlet, article) }}</guid>
      <pubDate>{{ article | published(outlet) | rfc822 }}</pubDate>
      <dc:creator>{{ article | byline }}</dc:creator>
      <description>{{ article.paragraphs[0] }}</description>
      {% for name, caption in article.captions.items() %}
      <media:content url="{{ links.image(outlet, name) }}" medium="image">
        <media:description>{{ caption }}</media:description>
        <media:credit>{{ name | credit }}</media:credit>
      </media:content>
      {% endfor %}
    </item>
    {% endfor %}
  </channel>
</rss>
