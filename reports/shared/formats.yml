lang: en-GB
number-sections: true
bibliography: references.bib
link-citations: true
citeproc: true
tbl-colwidths: false
columns: 100000 # of the source, so that Pandoc never sets a table's widths from its dashes
filters:
  - {at: pre-ast, path: shortcodes.lua}
  - {at: pre-ast, path: join.lua}
crossref:
  title-delim: "."
format:
  html:
    minimal: true
    theme: none
    template: page.html
    html-math-method: mathml
    toc: true
    toc-depth: 1
    syntax-highlighting: none
  typst-smart: # quotation marks pass through as they are
    filters: [literal.lua]
    template-partials: [typst-template.typ, typst-show.typ]
