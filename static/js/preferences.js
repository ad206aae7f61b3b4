// Runs before the first paint, so that a chosen theme never flashes the other one.
document.documentElement.dataset.theme = localStorage.getItem("rota-theme") ?? "system";

// The server writes every time in the viewer's zone, which only the browser knows.
document.cookie =
  `rota_zone=${encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone)}` +
  "; path=/; max-age=31536000; samesite=lax";
