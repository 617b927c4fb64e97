// Tells visitors if their browser is too old for the page. It is ES5, so that such a browser can run it.

(function () {
  function hasModuleWorkers() {
    var isRead = false;
    try {
      // Only a browser with module workers reads `type`. The address is invalid, so no worker starts.
      new window.Worker("//", {
        get type() {
          isRead = true;
          return "module";
        },
      });
    } catch (error) {
      return isRead;
    }
    return isRead;
  }

  function hasStyle(condition) {
    return window.CSS && window.CSS.supports && window.CSS.supports(condition);
  }

  var isSupported =
    window.WebAssembly &&
    window.CompressionStream &&
    Array.prototype.toSorted &&
    hasStyle("selector(:has(a))") &&
    hasStyle("(color: color-mix(in srgb, red, blue))") &&
    hasModuleWorkers();
  if (isSupported) return;

  var message = document.createElement("p");
  message.setAttribute("role", "alert");
  // The page's own styles may not work here.
  message.style.cssText = "margin: 0; padding: 1em; background: #fff; color: #000; font: 18px/1.4 sans-serif";
  message.textContent =
    "This browser lacks features that rankfile needs. " +
    "Use Safari 16.4, Firefox 121 or Chrome 111, or a later version, with WebAssembly switched on.";
  document.body.insertBefore(message, document.body.firstChild);
})();
