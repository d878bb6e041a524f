{% from "parts/pictures.html" import credit %}
{% from "parts/text.html" import cited, publisher %}
{% set base = site.url.rstrip("/") ~ "/" if site.url else root %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language }}">
  <id>{{ id }}</id>
  <title>{{ site.title }}{{ ": " ~ section.name if section.name }}</title>
  <updated>{{ edition.closed }}</updated>
  <link rel="self" href="{{ base }}{{ page }}"/>
  <link href="{{ base }}{{ paths.section(section.id) if section.id else paths.FRONT }}"/>
{% for entry_id, story in entries.items() %}
  <entry>
    <id>{{ entry_id }}</id>
    <title{% if story.language %} xml:lang="{{ story.language }}"{% endif %}>{{ headline(story) }}</title>
    <link href="{{ base }}{{ story.page }}"/>
    <published>{{ story.started }}</published>
    <updated>{{ [story.updated, story.revised or ""]|max }}</updated>
{% for outlet in story.outlets %}
    <author><name>{{ outlet }}</name></author>
{% endfor %}
    <content type="html">{% filter forceescape %}
      {% if story.picture %}<figure><img src="{{ base }}{{ story.picture.small }}" alt="{{ story.picture.caption }}"><figcaption>{{ credit(story.picture) }}</figcaption></figure>{% endif %}
      {% if story.revision %}<p>{{ _("Corrected") if story.revision == "corrected" else _("Updated") }} {{ story.revised|moment }}</p>{% endif %}
      {% for quote in (story.whats_new + story.summary)|without_repeats(story.title) %}{{ cited(quote) }}{% endfor %}
      <p>{{ _("Headline: %(outlet)s", outlet=publisher(story.headline_source.url, story.headline_source.outlet)) }}</p>
    {% endfilter %}</content>
  </entry>
{% endfor %}
</feed>
