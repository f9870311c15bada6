<style>
  :root {
    color-scheme: light dark;
    --page: #f5f6f8; --card: #fff; --text: #1c2330; --quiet: #5a6474; --line: #d5dae2;
    --edge: #a9c4e8; --exchange: #fde9d3; --accent: #a8500a; --table: #e1f1e6;
  }
  @raw
  @media (prefers-color-scheme: dark) {
    :root {
      --page: #14171c; --card: #1e232b; --text: #e4e8ee; --quiet: #a0aab8; --line: #3a424f;
      --edge: #3f6494; --exchange: #4a3218; --accent: #f3ad68; --table: #1f3a29;
    }
  }
  @endraw
  body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
  main { max-width: 1100px; margin: 0 auto; padding: 24px 16px; overflow-wrap: anywhere; }
  h1 { margin: 0; font-size: 24px; }
  h2 { margin: 24px 0 8px; font-size: 18px; }
  h3 { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline; margin: 0; font-size: 16px; }
  h4 { margin: 0; font-size: 14px; }
  p { margin: 6px 0; }
  pre { margin: 6px 0; padding: 8px 12px; border-radius: 6px; background: var(--page); font-size: 13px; white-space: pre-wrap; }
  .summary { font-size: 17px; }
  .quiet { margin: 2px 0; color: var(--quiet); font-size: 13px; }
  .card { margin: 10px 0; padding: 12px 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
  .findings { margin: 0; padding: 0; list-style: none; }
  .kind { color: var(--quiet); font: 12px monospace; }
  .stake { margin-left: auto; color: var(--accent); font-size: 14px; }
  .query { display: flex; flex-wrap: wrap; gap: 16px 32px; margin-top: 12px; }
  .plan { max-width: 100%; overflow-x: auto; }
  .shuffles { flex: 1 1 320px; }
  .shuffle { margin-bottom: 16px; }
  .bar { display: flex; height: 20px; margin: 4px 0; border-radius: 4px; overflow: hidden; background: var(--line); }
  .legend { display: flex; flex-wrap: wrap; gap: 0 14px; margin: 0; padding: 0; list-style: none; font-size: 13px; }
  .legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
  .color0 { background: #d9730d; } .color1 { background: #2f6fc1; } .color2 { background: #2e9468; }
  .color3 { background: #9356c4; } .color4 { background: #cc4763; } .color5 { background: #1d9db3; }
  .color6 { background: #a39018; } .color7 { background: #7d6a5a; }
  svg path { fill: none; stroke: var(--edge); }
  svg rect { fill: var(--card); stroke: var(--line); }
  svg .exchange rect { fill: var(--exchange); stroke: var(--accent); }
  svg .table rect { fill: var(--table); }
  svg text { fill: var(--text); font-size: 12.5px; }
  svg g text { text-anchor: middle; }
  svg .figure { fill: var(--quiet); font-size: 11px; }
</style>
