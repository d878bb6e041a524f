// A static page cannot know when it is read, so it has dates, and recent ones become ages here.

const AGES = new Intl.RelativeTimeFormat(LANGUAGE);

function formatAge(time) {
  const minutes = Math.max(1, Math.round((Date.now() - time) / 60_000));
  const [unit, size] = minutes < 60 ? ["minute", 1] : minutes < 48 * 60 ? ["hour", 60] : ["day", 24 * 60];
  return AGES.format(-Math.floor(minutes / size), unit);
}

enhance((part) => {
  for (const time of part.querySelectorAll("time[data-age]")) {
    const published = Date.parse(time.dateTime);
    if (Date.now() - published >= 7 * 24 * 3_600_000) continue;
    time.title ||= time.textContent;
    time.textContent = formatAge(published);
  }
});
