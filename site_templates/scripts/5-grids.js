// Lets a grid go on past its page, and keeps the reader's place in it through a reload.

const PLACE_SLACK = 60; // how many tiles a photo may have moved down since its place was noted
const pendingLoads = new WeakMap();

function photoIdOf(tile) {
  return tile.querySelector("a").href.match(/(\w+)\.html$/)[1];
}

/** Appends a grid's next tiles, if it has any. Calls that overlap share one load. */
function extendGrid(grid) {
  if (!pendingLoads.has(grid)) {
    const load = Promise.resolve(loadMoreByGrid.get(grid)?.()).catch(console.warn);
    pendingLoads.set(grid, load.finally(() => pendingLoads.delete(grid)));
  }
  return pendingLoads.get(grid);
}

whenPresent("#photos", (grid) => {
  const older = document.querySelector(".pager [rel=next]");
  loadMoreByGrid.set(grid, async function appendOlder() {
    if (!older?.isConnected) return;
    const page = await fetchPage(older.href);
    if (loadMoreByGrid.get(grid) !== appendOlder) return; // the grid was narrowed meanwhile
    const next = page.querySelector(".pager [rel=next]");
    if (next) older.href = next.href;
    else older.remove();
    grid.append(...page.querySelectorAll("#photos .tile"));
    enhanceAgain(grid);
  });
});

/** Notes a tile in the current entry of the history. */
function rememberPlace(tile) {
  const place = {
    photo: photoIdOf(tile),
    grid: [...document.querySelectorAll(".grid")].indexOf(tile.parentElement),
    position: [...tile.parentElement.children].indexOf(tile),
  };
  history.replaceState({ ...history.state, place }, "");
}

function tileAt(place) {
  const grid = document.querySelectorAll(".grid")[place.grid];
  return [...(grid?.querySelectorAll(".tile") ?? [])].find((tile) => photoIdOf(tile) === place.photo);
}

/** Loads tiles until the noted one is there, and passes it to `arrive`. Gives up once the reader acts. */
function whenPlaceIsFound(arrive) {
  let place = history.state?.place;
  for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, () => (place = null), { once: true });

  function look() {
    const grid = place && document.querySelectorAll(".grid")[place.grid];
    if (!grid?.children.length || grid.ariaBusy) return;
    const tile = tileAt(place);
    if (tile) {
      place = null;
      arrive(tile);
    } else if (grid.children.length < place.position + PLACE_SLACK) {
      extendGrid(grid);
    }
  }
  enhance(() => place && setTimeout(look)); // whatever fills a grid enhances it
}
