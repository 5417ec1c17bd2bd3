import { html, onPress } from "../../page/js/dom.js";

/** Has the browser keep the site, and offers a newer version once that has arrived. It is never forced on a game. */
export function workOffline() {
  // A site on plain HTTP has no service workers, and simply needs the network.
  const workers = /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);
  if (!workers) return;
  let isKept = workers.controller !== null;
  const reload = html("button", { type: "button", class: "go" }, "New version: reload");
  onPress(reload, () => location.reload());
  workers.addEventListener("controllerchange", () => {
    if (isKept) document.querySelector(".top h1")?.after(reload);
    isKept = true;
  });

  // These fail only when offline or in a private window. A page on a home screen may go weeks without a reload.
  const update = async () => (await workers.register("service-worker.js")).update();
  const tryUpdate = () => document.hidden || update().catch(() => {});
  document.addEventListener("visibilitychange", tryUpdate);
  tryUpdate();
}
