# Each study and each figure can be asked for by its name.

for study in STUDIES:

    rule:
        name:
            study
        input:
            plan.stored(study),
            plan.figure_files(*figure_names(study)),


for figure in [OVERVIEW, *plan.study_of]:

    rule:
        name:
            figure
        input:
            plan.figure_files(figure),
