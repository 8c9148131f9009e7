export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --soft: #57606a; --line: #d5dae0; --panel: #f5f7f9;
  --good: #17692f; --bad: #b3202c; --warn: #8a5a00; --link: #0a58b8; --answer: #eaf2fc; --alarm: #fdeeee; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --ink: #e4e8ed; --soft: #a0aab5; --line: #39414b; --panel: #1d2229;
    --good: #6bd188; --bad: #ff9199; --warn: #e8bd5a; --link: #85b9ff; --answer: #19283b; --alarm: #381c20; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 5rem; }
body { max-width: 72rem; margin: 0 auto; padding: 0 1rem 4rem; font: 1rem/1.5 system-ui, sans-serif;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere; }
h1 { margin: 1.25rem 0 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2rem 0 0.25rem; font-size: 1.3rem; }
h3 { margin: 1.25rem 0 0.5rem; font-size: 1.05rem; }
h3 small { text-transform: uppercase; font-size: 0.75rem; margin-right: 0.25rem; }
main > :first-child h2 { margin-top: 0.5rem; }
p { margin: 0.35rem 0; }
a { color: var(--link); }
small, .prose, .skipped { color: var(--soft); }
pre { margin: 0; font: inherit; white-space: pre-wrap; }
code, .block { font: 0.875rem/1.45 ui-monospace, monospace; }
:focus-visible { outline: 3px solid var(--link); outline-offset: 1px; }
.good, .passed .mark { color: var(--good); }
.bad, .failed .mark { color: var(--bad); }
.warn { color: var(--warn); }
#verdict { font-size: 1.2rem; font-weight: 700; }
#tools { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 0 0.5rem; padding: 0.6rem 0;
  background: var(--page); border-bottom: 1px solid var(--line); z-index: 1; }
#search { flex: 1; width: 8rem; }
#found { flex-basis: 100%; }
::highlight(match) { background-color: #ffe066; color: #1c2128; }
::placeholder { color: var(--soft); }
input, button { padding: 0.45rem 0.75rem; font: inherit; color: inherit; background: var(--panel);
  border: 1px solid var(--soft); border-radius: 6px; }
button, summary { cursor: pointer; }
nav ul, details ol { margin: 0; padding: 0; list-style: none; }
nav ul { padding: 0.5rem 0.25rem; }
nav li { padding: 0.25rem 0; }
nav small { white-space: nowrap; }
#attention { margin-top: 0.75rem; padding: 0.25rem 1rem; background: var(--alarm); border-radius: 6px; }
#attention ul { padding-left: 1.1rem; margin: 0.5rem 0; }
#attention li { margin: 0.5rem 0; }
#attention small { display: block; }
details { margin: 0.5rem 0; padding: 0.4rem 0.75rem; border: 1px solid var(--line); border-radius: 6px; }
details.failed { border: 2px solid var(--bad); }
.background { border-style: dashed; }
.example summary { font-weight: 600; }
summary small { font-weight: 400; }
.mark { margin-right: 0.35rem; font-size: 0.875rem; white-space: nowrap; }
details li { margin: 0.2rem 0; }
.answer, .failure, .block { margin: 0.3rem 0 0.4rem; padding: 0.35rem 0.7rem; border-radius: 4px; background: var(--panel); }
.answer { margin-left: 1rem; background: var(--answer); border-left: 3px solid var(--link); font-size: 0.925rem; }
.answer::before { content: 'Holdpoint answered: '; color: var(--soft); }
.failure { background: var(--alarm); border-left: 3px solid var(--bad); }
.place { font-size: 0.75rem; }
.scroll { overflow-x: auto; overflow-wrap: normal; margin: 0.3rem 0; }
table { border-collapse: collapse; font-size: 0.925rem; }
th, td { padding: 0.25rem 0.6rem; border: 1px solid var(--line); text-align: left; vertical-align: top; }
th { background: var(--panel); white-space: nowrap; }
.facts td:first-child { min-width: 11rem; }
.facts small { display: block; }
.facts { width: 100%; margin: 0.5rem 0; }
@media (min-width: 56rem) {
  body { display: grid; grid-template-columns: 15rem minmax(0, 1fr); column-gap: 2rem; }
  nav small { display: block; }
  header, #tools { grid-column: 1 / -1; }
  nav { position: sticky; top: 5rem; align-self: start; max-height: calc(100vh - 6rem); overflow-y: auto; }
}
@media (max-width: 36rem) {
  .facts thead { display: none; }
  .facts tr { display: block; padding: 0.4rem 0; border-top: 1px solid var(--line); }
  .facts td { display: block; padding: 0; border: 0; }
  .facts td::before { content: attr(data-label) ': '; color: var(--soft); }
  .answer { margin-left: 0; }
}
@media print { #tools, nav { display: none; } body { display: block; } details { break-inside: avoid; } }
`;
