import { Component, type ReactNode } from "react";
import { asProblem } from "../api/client";
import type { RadarError } from "../api/generated";
import { Failed } from "../parts/notes";
import { goTo } from "./place";

/** A fault in drawing must not leave a blank window, which would look like a quiet day. */
export class CrashGuard extends Component<{ children: ReactNode }, { problem?: RadarError }> {
  state: { problem?: RadarError } = {};

  static getDerivedStateFromError(thrown: unknown) {
    return { problem: asProblem(thrown) };
  }

  retry = () => {
    goTo("board");
    this.setState({ problem: undefined });
  };

  render() {
    const { problem } = this.state;
    return problem ? <Failed problem={problem} retry={this.retry} /> : this.props.children;
  }
}
