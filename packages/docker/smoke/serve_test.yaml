case: runs a story from the mounted folder
call: run
with: { paths: [add_test.yaml] }
timeout: 60s
expect: { json: { summary: { passed: 1, failed: 0 } } }
