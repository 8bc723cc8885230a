/** What every command is made of: its syntax, its surroundings and its ways to end. */
@NullMarked
package dev.fanfold.cli.command;

import org.jspecify.annotations.NullMarked;
