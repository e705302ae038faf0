"""Decks that tests of several packages use."""

CONTROL_PROGRAM = """
       INTEGER    &I,&SEEN(3)
       REAL       &SUM
       CHAR*3     &WORD
       GENERATE   &I+1
       BLET       &SEEN(&I)=AC1
       TERMINATE  1
       DO         &I=1,3
       CLEAR
       START      2,NP
       IF         &I=1
       LET        &WORD='first'
       ELSEIF     (&I=2)AND(&WORD='fir')
       LET        &SUM=&SUM+.125
       ELSE
       PUTSTRING  ('last; really')
       ENDIF
       ENDDO
       PUTPIC     LINES=2,(&WORD,&SUM,2.5,(&SEEN(&I)*100,&I=1,3))
0***** *.** *
* * *****
"""

PROCEDURES = {
    "recursion": ("PROCEDURE Fun(N_) IF (N_<=1) THEN RETURN 1; | ELSE RETURN N_#Fun(N_-1);", 120),
    "loop": (
        (
            "PROCEDURE Fun(N_) BEGIN /* a | b */ TEMPORARY Sum; Sum=0; ;remark"
            " | * remark | WHILE (N_>0) DO BEGIN Sum=Sum+N_; N_=N_-1; END; RETURN Sum; END; remark"
        ),
        15,
    ),
    "nearest if": (
        "PROCEDURE Fun(N_) BEGIN IF (N_>9) THEN IF (1) THEN RETURN 1; ELSE RETURN 2; END;",
        0,
    ),
    "globals": (
        "PROCEDURE Put() Shared=7; | PROCEDURE Fun(N_) BEGIN Put(); RETURN Shared+XN1; END;",
        8,
    ),
    "six dimensions": (
        (
            "Big MATRIX ,2,2,2,2,2,2 | PROCEDURE Fun(N_) BEGIN TEMPORARY MATRIX Own[3];"
            " Own[3]=N_; Big[2,1,1,1,1,1]=1; Big[2,1,1,1,1,2]=Own[3];"
            " RETURN MX$Big(2,1)+Big[2,1,1,1,1,2]; END;"
        ),
        6,
    ),
    "goto": (
        (
            "PROCEDURE Fun(N_) BEGIN TEMPORARY Sum; Sum=0; Top: IF (N_=0) THEN GOTO Done;"
            " Sum=Sum+N_; N_=N_-1; GOTO Top; Done: RETURN Sum; END;"
        ),
        15,
    ),
    "goto into a loop": (
        (
            "PROCEDURE Fun(N_) BEGIN TEMPORARY Sum; Sum=0; IF (N_>1) THEN GOTO Inside;"
            " WHILE (N_>0) DO BEGIN Sum=Sum+10; Inside: N_=N_-1; END; RETURN Sum; END;"
        ),
        40,
    ),
    "python's words": (
        "PROCEDURE Fun(Self) BEGIN TEMPORARY Def; Def=Self; RETURN INT(Def); END;",
        5,
    ),
}

EXPERIMENT = """
Got MATRIX ,3,4 | Got_Residuals TABLE ,0,1,3 | Pool STORAGE 1
GENERATE 10,9 | ENTER Pool | ADVANCE 15,5 | LEAVE Pool | TERMINATE 1
EXPERIMENT Try(Levels) BEGIN
  TEMPORARY Level, Turn, Text;
  Level = 1;
  WHILE (Level <= Levels) DO BEGIN
    Turn = 1;
    WHILE (Turn <= 4) DO BEGIN
      DoCommand("CLEAR OFF");
      Text = Catenate("Pool STORAGE ", Level);
      DoCommand(Text);
      DoCommand(PolyCatenate("START ", 10#Turn, ",NP"));
      DoCommand(PolyCatenate("MSAVEVALUE Got,", Level, ",", Turn, ",SA$Pool"));
      Turn = Turn + 1;
    END;
    DoCommand(PolyCatenate("SHOW ""level ", Level, " done"" "));
    Level = Level + 1;
  END;
  Error = ANOVA(Got, 2, 1);
END;
CONDUCT Try(3)
"""
