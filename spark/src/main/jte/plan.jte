@import dev.atlatl.spark.advisor.report.Drawing
@param Drawing drawing
<svg width="${drawing.width()}" height="${drawing.height()}" role="img" aria-label="The plan, with edges as wide as their bytes">
  @for(Drawing.Edge edge : drawing.edges())
    <path d="${edge.path()}" stroke-width="${drawing.thickness(edge)}" data-bytes="${edge.bytes()}"></path>
  @endfor
  @for(Drawing.Box box : drawing.boxes())
    <g class="${box.style()}" transform="translate(${box.x()} ${box.y()})">
      <title>${box.title()}</title>
      <rect width="${Drawing.BOX_WIDTH}" height="${Drawing.BOX_HEIGHT}" rx="6"></rect>
      <text x="${Drawing.BOX_WIDTH / 2}" y="${box.figures().isEmpty() ? 25 : 17}">${box.label()}</text>
      <text x="${Drawing.BOX_WIDTH / 2}" y="32" class="figure">${box.figures()}</text>
    </g>
  @endfor
  @for(Drawing.Edge edge : drawing.edges())
    <text x="${drawing.labelX(edge)}" y="${edge.y()}" class="figure">${edge.label()}</text>
  @endfor
</svg>
