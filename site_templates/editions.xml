{% from "parts/text.html" import cited, publisher %}
{% set base = site.url.rstrip("/") ~ "/" if site.url else root %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language }}">
  <id>{{ id }}</id>
  <title>{{ site.title }}: {{ _("Editions") }}</title>
  <updated>{{ entries[0].closed }}</updated>
  <author><name>{{ site.title }}</name></author>
  <link rel="self" href="{{ base }}{{ page }}"/>
  <link href="{{ base }}editions/index.html"/>
{% for edition in entries %}
  <entry>
    <id>{{ edition.id }}</id>
    <title>{{ edition.date|day }}</title>
    <link href="{{ base }}{{ paths.edition(edition.date) }}{{ paths.FRONT }}"/>
    <updated>{{ edition.closed }}</updated>
    <content type="html">{% filter forceescape %}
    {% for story in edition.cards %}
      <h3 {{ story.language|lang }}><a href="{{ base }}{{ story.link }}">{{ headline(story) }}</a></h3>
      {% for quote in story.teaser[:1] %}{{ cited(quote) }}{% endfor %}
      <p>{{ _("Headline: %(outlet)s", outlet=publisher(story.headline_source.url, story.headline_source.outlet)) }}</p>
    {% endfor %}
    {% endfilter %}</content>
  </entry>
{% endfor %}
</feed>
