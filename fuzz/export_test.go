package fuzz

var TrialMemory = &trialMemory
