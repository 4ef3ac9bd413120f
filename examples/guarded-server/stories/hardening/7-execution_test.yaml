case: read gives what is in the file
tags: [execution]
call: read
with: { file: payload.txt }
expect: { text: !!contains The heron stands in the shallows. }
