@import dev.atlatl.spark.advisor.plan.Query
@import dev.atlatl.spark.advisor.report.HtmlReport
@import dev.atlatl.spark.advisor.report.Report
@import dev.atlatl.spark.advisor.rules.Finding
@param HtmlReport page
!{Report report = page.report();}
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Shuffle advice for ${report.workload().name()}</title>
  @template.style()
</head>
<body>
<main>
  <h1>Shuffle advice for ${report.workload().name()}</h1>
  <p class="summary">${report.summary()}</p>
  @for(String note : report.notes())
    <p class="quiet">${note}</p>
  @endfor

  @if(!report.findings().isEmpty())
    <h2>Findings</h2>
    <ol class="findings">
      @for(Finding finding : report.findings())
        <li class="card">
          <h3>${finding.kind().title()} <span class="kind">${finding.kind().toString()}</span>
            <span class="stake">${report.stake(finding)}</span></h3>
          <p>${finding.message()}</p>
          <pre>${finding.fix()}</pre>
          <p class="quiet">${String.join(" | ", report.places(finding))}</p>
        </li>
      @endfor
    </ol>
  @endif

  <h2>Queries, by bytes shuffled</h2>
  @for(Query query : page.queries())
    @template.query(page = page, query = query)
  @endfor
  @if(page.queries().size() < report.workload().queries().size())
    <p class="quiet">The JSON report lists the queries that shuffle less.</p>
  @endif
</main>
</body>
</html>
