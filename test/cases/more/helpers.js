window.say = (text) => document.body.appendChild(Object.assign(document.createElement("p"), { textContent: text }));
window.later = (ms, text) => setTimeout(() => window.say(text), ms);
window.api = (ms) => fetch(`/wait?ms=${ms}`);
