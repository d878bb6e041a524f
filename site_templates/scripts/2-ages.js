// A static page cannot know when it is read, so it has dates, and recent ones become ages here.

enhance((part) => {
  const ages = new Intl.RelativeTimeFormat(LANGUAGE);
  for (const time of part.querySelectorAll("time[data-age]")) {
    const minutes = Math.max(1, Math.round((Date.now() - Date.parse(time.dateTime)) / 60_000));
    if (minutes >= 7 * 24 * 60) continue;
    const [unit, size] = minutes < 60 ? ["minute", 1] : minutes < 48 * 60 ? ["hour", 60] : ["day", 24 * 60];
    time.title ||= time.textContent;
    time.textContent = ages.format(-Math.floor(minutes / size), unit);
  }
});
