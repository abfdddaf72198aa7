// The worker behind pacer.js. It is sent a number of milliseconds and a port, and answers on that port after so long.

addEventListener("message", ({ data: milliseconds, ports: [port] }) => setTimeout(() => port.postMessage(null), milliseconds));
