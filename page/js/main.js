// The page as `dicerace serve` gives it. The static site has a host of its own, in packaging/static.
import { UNREACHABLE } from "./api.js";
import { run } from "./app.js";

run({
  address: new URL(".", location.href).href,
  linkNote: "It opens only on devices that can reach this server, and while it runs.",

  // Aborting closes the connection, which stops the server's work too.
  send(route, body, signal) {
    const sent = body && { method: "POST", headers: { "content-type": "application/json" }, body };
    return fetch(`api/v1/${route}`, { ...sent, signal })
      .then((response) => response.json())
      .catch(() => ({ error: UNREACHABLE }));
  },
});
