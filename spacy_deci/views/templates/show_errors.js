// Reports an uncaught error on the page. It is not a module, so it also runs if the modules fail.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    const notice = document.getElementById("failure");
    notice.textContent = `The page failed: ${event.reason ?? event.message}. The file may be incomplete, or the browser too old.`;
    notice.hidden = false;
    document.querySelector("main").ariaBusy = "false";
  });
}
