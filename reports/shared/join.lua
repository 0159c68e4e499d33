-- Quarto's filters visit every word and space dozens of times, so make each run of them one string.
-- Braces stay apart, because Quarto looks for labels in them.
function Inlines(inlines)
  local joined, run = pandoc.Inlines({}), {}
  local function close_run()
    if #run > 0 then joined:insert(pandoc.Str(table.concat(run))) end
    run = {}
  end
  for _, inline in ipairs(inlines) do
    local kind = inline.t
    if kind == "Str" and not inline.text:find("[{}]") then
      table.insert(run, inline.text)
    elseif #run > 0 and (kind == "Space" or kind == "SoftBreak") then
      table.insert(run, " ")
    else
      close_run()
      joined:insert(inline)
    end
  end
  close_run()
  return joined
end

-- On a phone a cell then wraps before a bracketed interval, and not inside it.
function Table(tbl)
  if FORMAT ~= "html" then return nil end
  return tbl:walk({Str = function(str)
    return pandoc.Str((str.text:gsub("(%([^%a()]+) to ([^%a])", "%1\u{a0}to\u{a0}%2")))
  end})
end
