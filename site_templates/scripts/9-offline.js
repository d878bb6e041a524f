// Has the service worker keep the latest edition, and tells a page that was left open when there is a newer one.

// Browsers give no service worker to a page on disk, nor over plain http unless it is from the same machine.
const CAN_WORK_OFFLINE = !FROM_DISK && "serviceWorker" in navigator && readStored("offline") !== undefined;

// A page on disk may not read the manifest, and the browser would report its attempt as an error.
if (FROM_DISK) document.querySelector("link[rel=manifest]")?.remove();

function wantsOfflineCopy() {
  return readStored("offline") ?? !navigator.connection?.saveData;
}

/** Updates or drops the offline copy, and returns the date of the one that there then is. */
async function syncOfflineCopy() {
  // Registering fails while the site is out of reach or wants a password. A worker from before still answers.
  await navigator.serviceWorker.register(new URL("service-worker.js", ROOT)).catch(() => {});
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active.postMessage(wantsOfflineCopy() ? "update" : "drop", [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function showOfflineCopy(status) {
  status.textContent = wantsOfflineCopy() ? _("Saving the edition…") : "";
  const date = await syncOfflineCopy();
  const day = date && new Date(date).toLocaleDateString(LANGUAGE, { dateStyle: "full", timeZone: "UTC" });
  status.textContent = day ? _("The edition of %(day)s is on this device.", { day }) : _("No edition is on this device.");
}

whenPresent("#offline", (section) => {
  const [box, status] = [section.querySelector("input"), section.querySelector("[role=status]")];
  if (!CAN_WORK_OFFLINE) {
    status.textContent = _("Browsers allow offline reading only over https, and not over plain http, from disk or with storage blocked.");
    return;
  }
  Object.assign(box, { disabled: false, checked: wantsOfflineCopy() });
  box.addEventListener("change", () => {
    writeStored("offline", box.checked);
    showOfflineCopy(status);
  });
  showOfflineCopy(status);
});

window.addEventListener("load", () => {
  if (CAN_WORK_OFFLINE) syncOfflineCopy();
});

// An installed app comes back to the page that it was left on, days later, and has no button to reload it.
document.addEventListener("visibilitychange", async () => {
  const { closed } = document.documentElement.dataset;
  if (document.hidden || !closed) return;
  const latest = await fetchFile("offline.json").then((response) => response.json()).catch(() => null);
  if (!(latest?.closed > closed) || document.querySelector(".newer-edition")) return;
  const link = element("a", { href: new URL("index.html", ROOT) }, _("Go to the front page"));
  const notice = element("p", { className: "notice newer-edition", role: "status" }, _("There is a newer edition."), " ", link);
  document.querySelector("main").prepend(notice);
});
