@import dev.atlatl.spark.advisor.cost.ColumnShare
@import dev.atlatl.spark.advisor.cost.Shuffle
@import dev.atlatl.spark.advisor.cost.Units
@import dev.atlatl.spark.advisor.plan.Query
@import dev.atlatl.spark.advisor.report.HtmlReport
@param HtmlReport page
@param Query query
<section class="card">
  <h3 title="${query.description()}">${page.report().place(query)}
    @if(!query.complete())
      <span class="kind">failed or still running</span>
    @endif
    <span class="stake">${page.report().figure(Units.bytes(query.shuffleBytes()))} shuffled</span></h3>
  <div class="query">
    <div class="plan">
      @template.plan(drawing = page.drawing(query))
    </div>
    <div class="shuffles">
      @for(Shuffle shuffle : page.shuffles(query))
        <div class="shuffle">
          <h4>${shuffle.broadcast() ? "Broadcast" : "Shuffle"} for ${shuffle.label()}</h4>
          <p class="quiet">${page.report().rows(shuffle.rows())}, ${page.report().figure(Units.bytes(shuffle.bytes()))},
            ${shuffle.measured() ? "measured" : "estimated"}.
            Shares estimated from ${shuffle.sampled() ? "a sample" : "row widths"}.</p>
          <div class="bar">
            @for(ColumnShare column : page.columns(shuffle))
              <span class="color${page.color(column)}" style="width: ${Math.round(1000 * column.share()) / 10.0}%" title="${column.name()}"></span>
            @endfor
          </div>
          <ul class="legend">
            @for(ColumnShare column : page.columns(shuffle))
              <li><i class="color${page.color(column)}"></i>${column.name()} <b>${Units.percent(column.share())}</b></li>
            @endfor
          </ul>
        </div>
      @endfor
    </div>
  </div>
</section>
