-- Starts rankfile's language server for .rules files. Copy this file to ~/.config/nvim/plugin/.
local server = { name = "rankfile", cmd = { "rankfile", "lsp" }, root_dir = vim.fn.getcwd() }
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.rules",
  callback = function()
    vim.bo.filetype = "rankfile"
    vim.bo.commentstring = "# %s"
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
    if vim.lsp.start then
      vim.lsp.start(server)
    else -- Neovim 0.7
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(0, client)
    end
  end,
})
