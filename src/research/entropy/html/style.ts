/** Follows the report's own style sheet, and uses its colours. */
export const ENTROPY_STYLE = `
.overview { display: flex; flex-wrap: wrap; gap: 0 48px; }
.overview > section { max-width: 100%; }
#switches { flex: 3 1 480px; min-width: 0; }
#switches:has(article > details[open]) { flex-basis: 100%; }
#map { flex: 1 1 auto; }
#map > p:first-of-type { max-width: 420px; }
#hardest table { width: 100%; }
#switches .pair { grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); }
.map { overflow-x: auto; }
.map table { border-collapse: separate; border-spacing: 2px; }
.map th, .map td { padding: 0; font-size: 11px; vertical-align: middle; white-space: nowrap; }
.map tbody td { min-width: 28px; height: 22px; border-radius: 3px; text-align: center; }
.map tbody th { max-width: 190px; padding-right: 8px; overflow: hidden; text-align: right; text-overflow: ellipsis; }
.map thead th { color: var(--text); text-align: center; vertical-align: bottom; }
.map thead span {
  display: inline-block; max-height: 150px; padding-top: 4px; overflow: hidden; text-overflow: ellipsis;
  rotate: 180deg; writing-mode: vertical-rl;
}
.map .corner { padding-right: 8px; text-align: right; vertical-align: bottom; }
.map a { color: inherit; text-decoration-color: currentColor; }
.roomy th, .roomy tbody td { font-size: 13px; }
.roomy tbody td { min-width: 62px; height: 40px; }
.legend { display: flex; max-width: 420px; flex-wrap: wrap; gap: 3px; font-size: 11px; }
.legend span { padding: 2px 6px; border-radius: 3px; }
.helps { background: light-dark(#dbe9fb, #1c3050); }
.free { background: var(--raised); color: var(--quiet); }
.heat-1 { background: light-dark(#fdeccd, #45340f); }
.heat-2 { background: light-dark(#f9c48b, #6e3f12); }
.heat-3 { background: light-dark(#f08c64, #96341c); }
.heat-4 { background: light-dark(#a82226, #f5978f); color: var(--page); }
.confirmed { box-shadow: inset 0 0 0 2px var(--text); font-weight: 700; }
.predicted { font-style: italic; outline: 1px dashed var(--rule); outline-offset: -1px; }
.episodes { border: 0; }
`;
