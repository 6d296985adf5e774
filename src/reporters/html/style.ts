export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f6f3, #111317);
  --card: light-dark(#fff, #1a1d23);
  --well: light-dark(#f8f8f6, #14161b);
  --rule: light-dark(#e0e0da, #2e333c);
  --ink: light-dark(#1d2026, #e6e8ec);
  --soft: light-dark(#5f6570, #9aa2af);
  --accent: light-dark(#2456c7, #8fb2ff);
  --good: light-dark(#146c36, #62d08b);
  --bad: light-dark(#b92525, #ff8f87);
  --warn: light-dark(#835400, #e9b955);
  --voice: light-dark(#7438b8, #cba5ff);
  --mono: 12.5px/1.65 ui-monospace, "SF Mono", "Cascadia Mono", Menlo, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  display: grid; grid-template: auto minmax(0, 1fr) / 320px minmax(0, 1fr); height: 100vh; margin: 0;
  background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif;
}
h1, h2, h3, h4, p, ul, ol, pre, figure { margin: 0; padding: 0; list-style: none; overflow-wrap: anywhere; }
code, pre, .lines, .tree, .diff, .moments, .texts, .path, .where, .trace { font: var(--mono); }
time { color: var(--soft); font: 12px system-ui, sans-serif; font-variant-numeric: tabular-nums; white-space: nowrap; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.passed, .added { --tone: var(--good); }
.failed, .removed, .failure, .trouble { --tone: var(--bad); }
.flaky, .changed, .updated, .moved, .nearMiss, .warning, .finding, .change { --tone: var(--warn); }
.help, .subject, .waited, .timing, .action, em.passed { --tone: var(--accent); }
.announced, .downloaded { --tone: var(--voice); }
.focus, .keys, .intended, .intended .failure { --tone: var(--soft); }
.settled { --tone: var(--good); }
.badge, .icon, em, .tree :is(.added, .removed, .updated, .moved, .subject, .nearMiss), .diff :is(.added, .removed) {
  background: color-mix(in srgb, var(--tone) 12%, transparent);
}
.badge, em { padding: 1px 8px; border-radius: 10px; color: var(--tone); font: 600 12px/1.5 system-ui, sans-serif; }
.icon { flex: none; width: 18px; height: 18px; border-radius: 50%; color: var(--tone); font: 700 11px/18px system-ui, sans-serif; text-align: center; }
.icon.passed::before { content: "✓"; }
.icon.failed::before { content: "✗"; }
.icon.flaky::before { content: "!"; }
.icon.intended::before { content: "✗"; }
.icon.timing::before { content: "◔"; }
main a { color: var(--accent); }

header { grid-column: 1 / -1; display: flex; gap: 4px 16px; align-items: center; padding: 10px 16px; border-bottom: 1px solid var(--rule); background: var(--card); }
h1 { font-size: 16px; }
header p { flex: 1; color: var(--tone); font-weight: 600; }
#skip { position: fixed; top: 8px; left: 8px; z-index: 2; padding: 6px 12px; border-radius: 6px; background: var(--ink); color: var(--card); }
#skip:not(:focus) { top: -100px; }
#list { display: none; }
button, #search { padding: 5px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--well); color: inherit; font: inherit; }
button, label, summary { cursor: pointer; }
button[aria-pressed="true"] { border-color: var(--accent); }

nav { overflow: auto; padding-bottom: 16px; border-right: 1px solid var(--rule); background: var(--card); scroll-padding-top: 130px; }
.filters { position: sticky; top: 0; z-index: 1; padding: 12px 16px 4px; background: var(--card); }
#search { width: 100%; }
#count { color: var(--soft); font-size: 12px; }
[role="radiogroup"] { display: flex; flex-wrap: wrap; gap: 4px; margin: 8px 0 4px; }
label { position: relative; padding: 2px 8px; border: 1px solid var(--rule); border-radius: 12px; font-size: 12px; }
label input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; border-radius: inherit; appearance: none; cursor: inherit; }
label input:focus-visible { outline-offset: 2px; }
label:has(:checked) { background: var(--ink); color: var(--card); }
nav h2 { padding: 12px 16px 4px; color: var(--soft); font-size: 12px; }
nav li { position: relative; display: flex; gap: 8px; align-items: center; padding: 6px 16px; }
nav li:hover { background: var(--well); }
nav a { flex: 1; min-width: 0; color: inherit; text-decoration: none; }
nav a::after { content: ""; position: absolute; inset: 0; }
nav a:focus-visible { outline: none; }
nav a:focus-visible::after { outline: 2px solid var(--accent); outline-offset: -2px; }
nav a[aria-current]::after { border-left: 3px solid var(--accent); background: color-mix(in srgb, var(--accent) 9%, transparent); }

main { overflow: auto; padding: 20px 24px 48px; }
main h2 { font-size: 20px; }
main h2:focus-visible { outline-offset: 3px; }
.about { margin-top: 4px; color: var(--soft); }
.card { margin-top: 16px; overflow: hidden; border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.cause { display: grid; gap: 8px; padding: 12px 14px; border-left: 3px solid var(--tone); }
.cause h3 { padding: 0; }
.cause pre, .advice { white-space: pre-wrap; }
.trace { color: var(--soft); }
.trace b { color: var(--ink); }
.legend, .advice { padding: 0 14px 9px; }
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 0 12px; padding: 0 14px 14px; }
.ranking li { display: flex; gap: 12px; align-items: baseline; padding: 7px 14px; border-top: 1px solid var(--rule); }
.ranking time { flex: none; width: 52px; text-align: right; }
.ranking div { min-width: 0; }
.ranking p { color: var(--soft); font-size: 12px; }
h3 { padding: 9px 14px; font-size: 14px; }
h3 time { float: right; line-height: 21px; }
h4, figcaption { margin: 14px 0 4px; color: var(--soft); font-size: 12px; font-weight: 600; }
.attempt { margin-top: 20px; }
.attempt > summary { font-weight: 600; }
.diff { padding: 8px 0; border-top: 1px solid var(--rule); }
.diff li { padding: 0 14px; white-space: pre-wrap; }
footer { padding: 0 14px 14px; border-top: 1px solid var(--rule); }
img { display: block; max-width: min(100%, 720px); border: 1px solid var(--rule); border-radius: 6px; }

.steps > li { border-top: 1px solid var(--rule); }
.steps .steps { margin-left: 26px; }
.steps summary { display: flex; gap: 8px; align-items: center; padding: 7px 14px; }
.steps summary:hover { background: var(--well); }
.steps summary::before { content: ""; flex: none; width: 6px; height: 6px; border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.steps [open] > summary::before { rotate: 45deg; }
.steps summary time { width: 52px; text-align: right; }
.title { flex: 1; min-width: 0; }
.title em { display: inline-block; }
.counts { font-size: 12px; white-space: nowrap; }
.counts b { margin-right: 3px; color: var(--tone); font-weight: 500; }
.bar { position: relative; flex: none; width: 150px; height: 6px; border-radius: 3px; background: var(--rule); }
.bar i { position: absolute; min-width: 3px; height: 100%; border-radius: 3px; background: var(--tone); }
.body { padding: 2px 14px 14px 54px; }
.where { margin-bottom: 6px; color: var(--soft); }
.lines li { display: flex; gap: 1ch; }
.lines b { flex: none; min-width: 10ch; color: var(--tone); text-align: right; }
.lines span { min-width: 0; padding-left: 1ch; }
.moments li { display: flex; gap: 12px; align-items: center; }
.moments time { flex: none; width: 52px; text-align: right; }
.moments li > i:not(.bar) { position: relative; flex: none; width: 150px; height: 1px; background: var(--rule); }
.moments i:not(.bar) i { position: absolute; width: 8px; height: 8px; margin: -4px; border-radius: 50%; background: var(--tone); }
.trees { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr)); gap: 0 12px; }
.trees > div { min-width: 0; display: flex; flex-direction: column; }
.tree { position: relative; flex: auto; max-height: 440px; overflow: auto; padding: 6px 0; border: 1px solid var(--rule); border-radius: 6px; background: var(--well); }
.tree li { padding: 0 8px 0 calc(8px + min((var(--d) + 1) * 2ch, 40%)); }
.tree b { margin-left: -2ch; color: var(--tone); }
.tree .gap { color: var(--soft); font-style: italic; }
.path { display: flex; flex-wrap: wrap; gap: 2px 1ch; }
.path li + li::before { content: "→ " / ""; color: var(--accent); }

@media (max-width: 860px) {
  body { grid-template-columns: minmax(0, 1fr); height: 100dvh; }
  header { gap: 10px; padding: 6px 12px; }
  header p { font-size: 12px; line-height: 1.25; }
  h1 { position: absolute; clip-path: inset(50%); }
  #list { display: block; }
  body:not(.listing) nav, .listing main { display: none; }
  main { padding: 12px 10px 32px; }
  main h2 { font-size: 17px; }
  .counts, .steps .bar, .moments li > i { display: none; }
  .ranking .bar { width: 40px; }
  .steps .steps { margin-left: 10px; }
  .steps summary, .ranking li { gap: 6px; padding-inline: 10px; }
  .body { padding-inline: 10px; }
  .lines b { min-width: 0; }
  .lines .worded { display: block; }
}
@media (forced-colors: active) {
  label:has(:checked) { outline: 2px solid; }
}
`;
