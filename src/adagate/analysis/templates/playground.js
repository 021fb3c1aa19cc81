const form = document.querySelector("form");
const result = document.getElementById("result");
const problem = document.getElementById("problem");
let timer, pending;

function show(cards, message) {
  const wasOpen = result.querySelector("details:last-child")?.open;
  result.innerHTML = cards; // rendered, and escaped, by the server
  if (wasOpen) result.querySelector("details:last-child")?.setAttribute("open", "");
  problem.textContent = message;
}

async function explain() {
  clearTimeout(timer);
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const { text, user = "", product = "", label } = Object.fromEntries(new FormData(form));
  if (!text.trim()) return show("", "");
  try {
    const response = await fetch("explain", {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "text/html" },
      body: JSON.stringify({ texts: [text], users: [user], products: [product], label: label || null }),
      signal,
    });
    if (response.ok) show(await response.text(), "");
    else show("", (await response.json()).detail);
  } catch {
    if (!signal.aborted) show("", "The server did not answer. Is it still running?");
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(explain, 200);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  explain();
});
