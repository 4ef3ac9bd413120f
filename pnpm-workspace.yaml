packages:
  - packages/*
  - examples/playwright-mcp
allowBuilds:
  esbuild: true
