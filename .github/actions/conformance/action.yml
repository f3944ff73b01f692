name: fatconf
description: Install fatconf from its wheel, and score a reader of NVIDIA GPU code on its corpus

inputs:
  wheel:
    description: The path or URL of fatconf's wheel
    required: true
  subject:
    description: The reader's command, with {} for the file. Give this, `export`, or both
    default: ""
  options:
    description: More options for `fatconf run`, split at white space, such as --inputs fatbin --level entries
    default: ""
  known-failures:
    description: The file that lists the failures to expect
    default: ""
  export:
    description: A folder to export the corpus to, for tests of your own
    default: ""
  results:
    description: The folder for results.xml and results.html, and the name of the artifact that holds them
    default: fatconf-results

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_SUBJECT: ${{ inputs.subject }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_KNOWN_FAILURES: ${{ inputs.known-failures }}
        INPUT_EXPORT: ${{ inputs.export }}
        INPUT_RESULTS: ${{ inputs.results }}
    - if: ${{ !cancelled() && inputs.subject != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.results }}
        path: ${{ inputs.results }}
