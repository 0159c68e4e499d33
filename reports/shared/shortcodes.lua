-- Real shortcodes were parsed with the Markdown, so any that is still text was escaped. Quarto would
-- run it all the same, unless no string holds two of its braces.
function Str(word)
  if not (word.text:find("{{", 1, true) or word.text:find("}}", 1, true)) then return nil end
  local pieces = pandoc.Inlines({})
  for piece in word.text:gmatch("[^{}]*[{}]?") do
    if piece ~= "" then pieces:insert(pandoc.Str(piece)) end
  end
  return pieces
end
