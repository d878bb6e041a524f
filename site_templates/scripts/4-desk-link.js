// Gives a signed-in editor a link to the desk. The server says who that is in its answer for no-server.css.

whenPresent(".masthead .tools", (tools) => {
  if (!getComputedStyle(tools).getPropertyValue("--signed-in")) return;
  tools.append(element("li", {}, element("a", { href: new URL("desk/", ROOT) }, _("Desk"))));
});
