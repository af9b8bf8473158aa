package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// An outputFile is the value of a flag that names a file to write. It replaces
// only a file of its own kind, so that "--junit logs/*" costs nobody a log.
type outputFile struct {
	path      *string
	extension string
}

func (o outputFile) String() string { return *o.path }

func (o outputFile) Type() string { return "FILE" }

func (o outputFile) Set(path string) error {
	if old, err := os.Stat(path); path != "-" && err == nil && old.Size() > 0 && !strings.EqualFold(filepath.Ext(path), o.extension) {
		return fmt.Errorf("it exists and its name does not end in %s, so it is left alone", o.extension)
	}
	*o.path = path
	return nil
}

func outFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "out", "warpcheck-out", "write the logs of counterexamples in this `FOLDER`")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
}

func algorithmFlag(cmd *cobra.Command, name *string, what string) {
	cmd.Flags().StringVar(name, "algorithm", "", what+"; `NAME` is one of "+strings.Join(galt.Names(), ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("algorithm", cobra.FixedCompletions(galt.Names(), cobra.ShellCompDirectiveNoFileComp)))
}

// optionalAlgorithm is nil if none is named.
func optionalAlgorithm(name string) (galt.Algorithm, error) {
	if name == "" {
		return nil, nil
	}
	return galt.Named(name)
}

func ignoreFlag(cmd *cobra.Command) *[]string {
	return lawsFlag(cmd, "ignore", "silence these `LAWS`, or kinds such as hla.delivery/lost")
}

func lawsFlag(cmd *cobra.Command, name, usage string) *[]string {
	laws := cmd.Flags().StringSlice(name, nil, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completeLaws))
	return laws
}

// completeLaws completes the last id of a list with commas.
func completeLaws(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	last := strings.LastIndex(typed, ",") + 1
	var ids []cobra.Completion
	for _, l := range spec.Laws(typed[last:]) {
		ids = append(ids, typed[:last]+l.String())
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
