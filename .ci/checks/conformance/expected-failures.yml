# A failure that is not listed fails the check, and so does a listed one that passes.
server:
  # Porthole declares no prompts, completions, logging or subscriptions.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - caching:sep-2549-prompts-list-caching-hints
  - completion-complete
  - logging-set-level
  - tools-call-with-logging
  - resources-subscribe
  - resources-unsubscribe
  - server-stateless:sep-2575-server-no-log-without-loglevel

  # These ask for the suite's own sample tools, which no saved query can play.
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-with-progress

  # These ask for the suite's own test:// resources.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read

  # No tool asks the client for anything, or needs a capability of it.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-non-tool-request
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-ignore-extra-params
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream

  # A warning: the older form of this scenario needs a session, and Porthole keeps none.
  - server-sse-multiple-streams:server-sse-multiple-streams-session
