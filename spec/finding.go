package spec

// A Kind is one way in which a law breaks. Its name is stable, so that a known
// deviation can be silenced without silencing its law.
type Kind struct {
	Law     Law
	Name    string
	Meaning string
}

// String gives the kind as --ignore takes it: "hla.delivery/lost".
func (k Kind) String() string { return k.Law.String() + "/" + k.Name }

// A Place is a line of one of a run's files, in one word because the monitors
// keep one for every message. The zero Place is nowhere.
type Place uint64

const lineBits = 40

// Line is the place of a line, counted from 1, in a file, counted from 0.
func Line(file, line int) Place { return Place(file)<<lineBits | Place(line) }

// File is the index of the place's file.
func (p Place) File() int { return int(p >> lineBits) }

// Line is the number of the place's line.
func (p Place) Line() int { return int(p & (1<<lineBits - 1)) }

// A Finding is one breach of a law.
type Finding struct {
	Kind
	At       Place
	Message  string
	Evidence []Evidence
	// Repeats counts further breaches of its kind that this one stands for.
	Repeats int
}

func (f Finding) String() string { return f.Kind.String() + ": " + f.Message }

// Evidence is another line that a finding rests on, and what it shows.
type Evidence struct {
	At    Place
	Shows string
}
