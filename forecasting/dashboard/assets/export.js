// The buttons that save a chart. The browser already holds the figure, so the server does nothing,
// and the scripts that do the work load at the first click.
document.addEventListener("click", async (event) => {
  const button = event.target.closest?.(".exports button");
  const plot = button?.closest('[class*="st-key-chart-"]').querySelector(".js-plotly-plot");
  if (!plot) return;
  const about = { ...button.parentElement.dataset };
  const { save, edit } = await import("./print-dialog.js");
  await (button.dataset.format ? save(plot, about, button.dataset.format) : edit(plot, about));
});
