{% import "links.html" as links %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ outlet.name }}</title>
  <subtitle>{{ links.notice }}</subtitle>
  <id>{{ links.home(outlet) }}</id>
  <link href="{{ links.home(outlet) }}"/>
  <updated>{{ (articles[0] | published(outlet)).isoformat() }}</updated>
  {% for article in articles %}
  <entry>
    <title>{{ article.title }}</title>
    <id>{{ links.page(outlet, article) }}</id>
    <link href="{{ links.page(outlet, article) }}"/>
    <updated>{{ (article | published(outlet)).isoformat() }}</updated>
    <author><name>{{ article | byline }}</name></author>
    <summary>{{ article.paragraphs[0] }}</summary>
  </entry>
  {% endfor %}
</feed>
