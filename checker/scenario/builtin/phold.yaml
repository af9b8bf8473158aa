# PHOLD on three processes, under Mattern's GVT.
processes: 3
phold: {messages: 1, lookahead: 1, spread: 2}
end: 5
gvt: mattern
