/* Two-phase commit, without the steps that change nothing. One process, one
   d_step for each action. A manager in none of the three bit sets is working. */
unsigned prep : {{.N}}; unsigned comm : {{.N}}; unsigned abrt : {{.N}};
unsigned tmPrep : {{.N}}; unsigned msgPrep : {{.N}};
unsigned tm : 2; bit msgCommit; bit msgAbort;
{{$all := sub (bit .N) 1}}
active proctype P() {
end: do
  :: d_step { comm != 0 && abrt != 0 -> assert(false) }
  :: d_step { tm == 0 && tmPrep == {{$all}} -> tm = 1; msgCommit = 1 }
  :: d_step { tm == 0 -> tm = 2; msgAbort = 1 }
{{- range .N}}{{$b := bit .}}{{$rest := sub $all $b}}
  :: d_step { tm == 0 && (msgPrep & {{$b}}) && (tmPrep & {{$b}}) == 0 -> tmPrep = tmPrep | {{$b}} }
  :: d_step { ((prep|comm|abrt) & {{$b}}) == 0 -> prep = prep | {{$b}}; msgPrep = msgPrep | {{$b}} }
  :: d_step { ((prep|comm|abrt) & {{$b}}) == 0 -> abrt = abrt | {{$b}} }
  :: d_step { msgCommit && (comm & {{$b}}) == 0 -> comm = comm | {{$b}}; prep = prep & {{$rest}}; abrt = abrt & {{$rest}} }
  :: d_step { msgAbort && (abrt & {{$b}}) == 0 -> abrt = abrt | {{$b}}; prep = prep & {{$rest}}; comm = comm & {{$rest}} }
{{- end}}
  od
}
