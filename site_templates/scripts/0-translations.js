// Translates messages, with the functions that templates have. The site's CATALOG stands before this file.

const LANGUAGE = document.documentElement.lang || "en";

function fillIn(message, values) {
  return message.replace(/%\((\w+)\)s|%%/g, (match, name) => (name ? values[name] : "%"));
}

function _(message, values = {}) {
  return fillIn(CATALOG.messages[message]?.[0] ?? message, values);
}

function pgettext(context, message, values = {}) {
  return fillIn(CATALOG.messages[`${context}\x04${message}`]?.[0] ?? message, values);
}

function ngettext(one, many, count, values = {}) {
  const forms = CATALOG.messages[one];
  const message = forms ? (forms[CATALOG.plural(count)] ?? forms.at(-1)) : count === 1 ? one : many;
  return fillIn(message, { num: count.toLocaleString(LANGUAGE), ...values });
}
