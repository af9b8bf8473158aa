// What Go gives the script. scene.go and findings.go say what each field means.

interface Scene {
  title: string;
  axis: string;
  lanes: string[];
  headings: string[];
  graph: boolean;
  steps: Step[];
  open: number;
  marks: Mark[];
  verdict: "holds" | "violated" | "inconclusive";
  findings: Finding[];
  caveats: string[];
  remarks: string[];
  ending: string[];
}

interface Step {
  text: string;
  place: string;
  lane: number;
  time: number;
  entries?: { lane: number; kind: string; text: string }[];
  rows?: Record<number, string[]>;
  status?: string;
}

interface Mark {
  kind: string;
  lane: number;
  time: number;
  toLane: number;
  toTime: number;
  label?: string;
  tip?: string;
  from: number;
  until?: number;
}

interface Link {
  text: string;
  place: string;
  step: number;
}

interface Finding extends Link {
  law: string;
  statement: string;
  source: string;
  count: number;
  evidence: Link[];
  repeats: Link[];
}
