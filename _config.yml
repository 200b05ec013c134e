title: Gaussian Processes, One Point at a Time
only_build_toc_files: true
exclude_patterns: [".*", benchmarks, docs, gpteach, tests]

execute:
  execute_notebooks: cache
  timeout: 600
  raise_on_error: true
  stderr_output: error # a NumPy warning is a fault in the chapter

html:
  use_multitoc_numbering: false # each title carries its own number

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Named in full, because Jupyter Book's own list brings in scripts that this site does not use.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - gpteach.site
    project: Gaussian Processes, One Point at a Time
    language: en

    # Only Markdown that JupyterLab reads too.
    myst_enable_extensions: [dollarmath]
    myst_dmath_allow_labels: false
    myst_dmath_double_inline: true
    myst_heading_anchors: 6
    myst_heading_slug_func: gpteach.site.markdown.lab_anchor

    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    nb_execution_show_tb: true
    nb_ipywidgets_js: {} # figures bring their own script

    mathjax_path: tex-svg-full.js
    mathjax3_config:
      svg: { fontCache: global }
      options: { enableMenu: false } # its entries fetch further files
      tex: { packages: { "[-]": [noundefined] } } # a mistyped command is an error

    default_role: code
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    autodoc_inherit_docstrings: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide

    copybutton_prompt_text: ">>> |\\.\\.\\. "
    copybutton_prompt_is_regexp: true
    html_context: { default_mode: auto } # light or dark, as the reader's system is
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: [] # or there are two search boxes and a dead phone menu
      search_bar_text: Search the book
      use_fullscreen_button: false
      toc_title: On this page
      footer_content_items: [extra-footer.html]
      extra_footer: Text and code are under the MIT licence. Each data set keeps its own terms.
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
      logo:
        text: Gaussian Processes, One Point at a Time
