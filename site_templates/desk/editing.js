// The second click of a double-click may land on the next page, where another source's button is in that place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".actions .button")) event.preventDefault();
});
