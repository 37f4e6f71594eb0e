// Uses report.html as a reader would, and leaves what it saw in the page.
(async () => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  await pause();
  const [plot] = all(".plot");
  const seen = {
    markers: all(".plot").map((each) => all(".scatterlayer .point", each).length),
    legend: all(".legendtext", plot).map((label) => label.textContent),
  };

  const heading = all("th").find((cell) => cell.textContent === "LUT");
  for (const order of ["ascending", "descending"]) {
    heading.firstChild.click();
    seen[order] = all("tbody tr").map((row) => row.cells[heading.cellIndex].textContent);
  }

  const across = all("select")[1];
  across.value = "lut";
  across.dispatchEvent(new Event("change", { bubbles: true }));
  await pause();
  seen.across = plot.querySelector(".xtitle").textContent;
  seen.limitLines = all(".shapelayer path", plot).length;

  const star = all(".scatterlayer .point", plot).pop().getBoundingClientRect();
  const at = { bubbles: true, clientX: star.x + star.width / 2, clientY: star.y + star.height / 2 };
  for (const type of ["mousemove", "mousedown", "mouseup"]) {
    plot.querySelector(".nsewdrag").dispatchEvent(new MouseEvent(type, at));
    await pause();
  }
  seen.chosen = document.querySelector("#chosen code")?.textContent;
  seen.requests = performance.getEntriesByType("resource").length;

  const report = document.body.appendChild(document.createElement("pre"));
  report.id = "seen";
  report.textContent = JSON.stringify(seen);
})();
