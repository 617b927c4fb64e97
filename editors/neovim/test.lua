-- Edits a ruleset in a real Neovim, in an empty folder, with rankfile.lua loaded. editors/check runs it.
local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function await(what, is_done)
  assert(vim.wait(60000, is_done, 20), "gave up waiting for " .. what .. " in " .. vim.inspect(lines()))
end

-- Asks about the place just after the first `text` in the buffer.
local function ask(method, text)
  assert(vim.fn.search("\\V" .. text .. "\\zs", "cw") > 0, text)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.context = { includeDeclaration = true, triggerKind = 1 }
  local _, response = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return assert(response.result, method)
end

local function test()
  vim.fn.writefile({ "value  depth=4" }, "part.rules")
  local mistaken = 'value unit.deep "🎲" = unit.sise > depth'
  local amendment = "amend value unit.rank_bonus { replace cap: at most depth }"
  vim.fn.writefile({ "ruleset club", "extends whfb6", 'include "part.rules"', mistaken, amendment }, "club.rules")
  vim.cmd("edit club.rules")
  assert(vim.bo.filetype == "rankfile", vim.bo.filetype)

  await("the mistake", function() return #vim.diagnostic.get(0) == 1 end)
  local mistake = vim.diagnostic.get(0)[1]
  assert(mistaken:sub(mistake.col + 1, mistake.end_col) == "sise", vim.inspect(mistake))

  local size = vim.tbl_filter(function(item) return item.label == "size" end, ask("completion", "unit.si"))[1]
  vim.lsp.util.apply_text_edits({ size.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  await("the mistake to go, unsaved", function() return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 0 end)

  assert(ask("hover", "rank_").contents.value:find("cap: at most depth  # club", 1, true))
  assert(#ask("references", "most de") == 3)
  assert(#ask("documentSymbol", "ruleset") == 3)

  vim.fn.search("rank_bonus")
  vim.lsp.buf.definition()
  await("the shipped file", function() return vim.api.nvim_get_current_line():find("^value unit.rank_bonus") end)
  assert(vim.bo.readonly)

  vim.cmd("edit part.rules")
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  await("the layout", function() return vim.deep_equal(lines(), { "value depth = 4" }) end)
end

local passed, why = pcall(test)
io.stdout:write(passed and "Neovim: passed\n" or ("Neovim: " .. why .. "\n"))
vim.cmd(passed and "qall!" or "cquit!")
