/* Federation. One process, one d_step for each action. Mode m is 0 for granted,
   1 for TAR and 2 for NMR. Queue slots are sorted, and H + 1 marks an empty one. */
{{- $empty := add .H 1}}{{$last := sub .Q 1}}
{{range $i := .N}}
unsigned t{{$i}} : {{width $.H}} = 0; unsigned m{{$i}} : 2 = 0; unsigned r{{$i}} : {{width $.H}} = 0;
{{range $.Q}}unsigned q{{$i}}_{{.}} : {{width $empty}} = {{$empty}}; {{end}}
#define W{{$i}} (m{{$i}} == 0 -> t{{$i}} : (m{{$i}} == 2 && q{{$i}}_0 < r{{$i}} -> q{{$i}}_0 : r{{$i}}))
#define G{{$i}} (m{{$i}} != 0{{range $.N}}{{if ne . $i}} && W{{$i}} < W{{.}} + 1{{end}}{{end}})
{{end}}
active proctype P() {
end: do
  :: d_step { {{range .N}}{{if .}} || {{end}}q{{.}}_0 <= t{{.}}{{end}} -> assert(false) }
  :: d_step { {{range .N}}{{if .}} && {{end}}m{{.}} != 0{{end}}{{range .N}} && !G{{.}}{{end}} -> assert(false) }
{{- range $i := .N}}{{$stamp := printf "t%d + 1" $i}}
  {{- range $mode := 2}}{{range $.H}}
  :: d_step { m{{$i}} == 0 && t{{$i}} < {{add . 1}} -> m{{$i}} = {{add $mode 1}}; r{{$i}} = {{add . 1}} }
  {{- end}}{{end}}
  {{- range $j := $.N}}{{if ne $j $i}}
  :: d_step { m{{$i}} == 0 && t{{$i}} < {{$.H}} && q{{$j}}_{{$last}} == {{$empty}} ->
    {{- range $last}}{{$slot := printf "q%d_%d" $j (sub $last .)}}{{$before := printf "q%d_%d" $j (sub $last (add . 1))}}
       {{$slot}} = ({{$before}} > {{$stamp}} -> {{$before}} : ({{$slot}} > {{$stamp}} -> {{$stamp}} : {{$slot}}));
    {{- end}}
       q{{$j}}_0 = (q{{$j}}_0 > {{$stamp}} -> {{$stamp}} : q{{$j}}_0) }
  {{- end}}{{end}}
  :: d_step { G{{$i}} -> t{{$i}} = W{{$i}};
       do
       :: q{{$i}}_0 <= t{{$i}} -> {{range $last}}q{{$i}}_{{.}} = q{{$i}}_{{add . 1}}; {{end}}q{{$i}}_{{$last}} = {{$empty}}
       :: else -> break
       od;
       m{{$i}} = 0; r{{$i}} = 0 }
{{- end}}
  od
}
