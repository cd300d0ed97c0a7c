"""Variations on each notation: each is read correctly, or asks, or is refused with its cause."""

import pytest

from mcfv.labels import clean_label
from mcfv.reading import Ambiguous, Options, ReadError, load
from mcfv.worlds import NEW_WORLD

TWO = [[("A", 1), ("B", -2)], [("B", 0.5)]]
ONE = [[("A", 1), ("B", -2)]]
GRID = [[("(0, 0)", -1), ("(0, 1)", 5)]]
NUMBERED = [[("0", 1), ("4", -2), ("8", 3)]]
TABLE = "episode,state,reward\n1,A,1\n1,B,-2\n2,B,0.5\n"


def reading(text, **options):
    return load([("", text.encode())], Options(**options))


def each(table):
    """A case for each text in a list of (expectation, texts)."""
    cases = [(text, expected) for expected, *texts in table for text in texts]
    return pytest.mark.parametrize(("text", "expected"), cases, ids=[t[:60] for t, _ in cases])


LITERALS = [
    (
        TWO,
        "Episode 1: [('A', 1), ('B', -2)]\nEpisode 2: [('B', 0.5)]",
        "Episode 1 (2 steps): [('A', 1), ('B', -2)]\nEpisode 2 (1 step): [('B', 0.5)]",
        "Episode 1, length 2: [('A', 1), ('B', -2)]\nEpisode 2, length 1: [('B', 0.5)]",
        "0 [('A', 1), ('B', -2)]\n1 [('B', 0.5)]",
        "[INFO] episode: [('A', 1), ('B', -2)]\n[INFO] episode: [('B', 0.5)]",
        "Bob's runs\n[('A', 1), ('B', -2)]\nAnn's runs\n[('B', 0.5)]",
        "Out[3]: [[('A', 1), ('B', -2)], [('B', 0.5)]]",
        ">>> episodes\n[[('A', 1), ('B', -2)], [('B', 0.5)]]",
        "```python\nepisodes = [\n  [('A', 1), ('B', -2)],  # it's [odd\n  [('B', 0.5)],\n]\n```",
        "# A -> B\n[[('A', 1), ('B', -2)], [], [('B', 0.5)]]",
        "import numpy as np\nV = {}\n"
        "episodes = [[('A', 1), ('B', -2)], [('B', .5)]]\nprint(f(V, 1))",
        "ep1 = [('A', 1), ('B', -2)]\nep2 = [('B', 1/2)]",
        "[('A', 1), ('B', -2)],\n[('B', 0.5)],",
        "[[(A, 1), (B, −2)], [(B, 0.5)]]",
        "[[(‘A’, 1), (‘B’, -2)], [(“B”, 0.5)]]",
        "((('A', 1), ('B', -2)), (('B', 0.5),))",
        "[[(np.str_('A'), np.int64(1)), ('B', np.float32(-2.0))], [('B', tensor([0.5000]))]]",
        "[[('A', 1), ('B', -2), ('end', None)], [('B', 0.5), ('end', None)]]",
        "[[('A', 1), ('B', -2), 'end'], [('B', 0.5), ('end',)]]",
        "[['A', 1, 'B', -2], ['B', 0.5]]",
        "[['A', 1, 'B', -2, 'T'], ['B', 0.5, 'T']]",
        "['A', 1, 'B', -2]\n['B', 0.5]",
        '[[["A", "1"], ["B", "-2"]], [["B", "0.5"]]]',
        "[[('A', 1, 'go'), ('B', -2, 'go')], [('B', 0.5, 'go')]]",
        "[('A', 0, 1, 'B', np.False_), ('B', 1, -2, 'T', np.True_), ('B', 0, .5, 'T', np.True_)]",
        "[('A', 1, False), ('B', -2, True), ('B', 0.5, True)]",
        "('A', 0, 1, 'B', False)\n('B', 1, -2, 'T', True)\n('B', 0, 0.5, 'T', True)",
        '["A", 0, 1, "B", false]\n["B", 1, -2, "T", true]\n["B", 0, 0.5, "T", true]',
        "Episode 1\n['A', 1]\n['B', -2]\nEpisode 2\n['B', 0.5]",
        "Episode 1\n('A', 0, 1)\n('B', 1, -2)\nEpisode 2\n('B', 0, 0.5)",
        "[[Step(state='A', reward=1), Step(state='B', reward=-2)], [Step(state='B', reward=0.5)]]",
        "deque([('A', 1), ('B', -2)], maxlen=9)\ndeque([('B', 0.5)], maxlen=9)",
        "{1: [('A', 1), ('B', -2)], 2: [('B', 0.5)]}",
        '{"monday": [["A", 1], ["B", -2]], "tuesday": [["B", 0.5]]}',
        '{"env": "x", "size": [4, 4], "episodes": [[["A", 1], ["B", -2]], [["B", 0.5]]]}',
        '{"states": ["A", "B"], "rewards": [1], "episodes": [[["A", 1], ["B", -2]], [["B", 0.5]]]}',
        '{"result": {"data": [[["A", 1], ["B", -2]], [["B", 0.5]]]}}',
        '{"id": 1, "reward": -1, "steps": [["A", 1], ["B", -2]]}\n{"id": 2, "steps": [["B", 0.5]]}',
        '[{"episode":1,"s":"A","r":1},{"r":-2,"s":"B","episode":1},{"episode":2,"s":"B","r":0.5}]',
        '{"episode":{"0":1,"1":1,"2":2},"s":{"0":"A","1":"B","2":"B"},"r":{"0":1,"1":-2,"2":0.5}}',
        '{"columns":["ep","s","r"],"index":[0,1,2],"data":[[1,"A",1],[1,"B",-2],[2,"B",0.5]]}',
        '[[{"s": "A", "r": 1, "info": {}}, {"s": "B", "r": -2}, {"s": "T"}], '
        '[{"s": "B", "r": 0.5}]]',
        '{"episodes": [0, 0, 1], "states": ["A", "B", "B"], "rewards": [1, -2, 0.5]}',
        '{"states": [["A", "B"], ["B"]], "rewards": [[1, -2], [0.5]]}',
        "{'obs': ['A', 'B', 'T'], 'rewards': array([1., -2.])}\n"
        "{'obs': ['B', 'T'], 'rewards': [.5]}",
        '{"states": ["A", "B", "B"], "rewards": [1, -2, 0.5], "dones": [false, true, true]}',
        "states = ['A', 'B']\nrewards = [1, -2]\nstates = ['B']\nrewards = [0.5]",
        "Episode 1\nStates: [A, B]\nRewards: [1, -2]\nEpisode 2\nStates: [B]\nRewards: [0.5]",
    ),
    (
        GRID,
        "[(array([0, 0]), 1, -1), (array([0, 1], dtype=int32), 0, 5)]",
        "[((np.int64(0), np.int64(0)), -1), ((0,1), 5)]",
        '[[["(0,0)", -1], ["[0, 1]", 5]]]',
        "[(0, 0), -1, (0, 1), 5]",
        "[((0, 0), 'up', -1, (0, 1)), ((0, 1), 'up', 5, (1, 1))]",
        '{"states": [[0, 0], [0, 1], [1, 1]], "rewards": [-1, 5]}',
    ),
    (
        NUMBERED,
        "[(0, 1, 4), (4, -2, 8), (8, 3, 9)]",
        "[(0, 2, 1, 4), (4, 2, -2, 8), (8, 1, 3, 9)]",
        "[(0, 2, 1, 4, 2), (4, 2, -2, 8, 1), (8, 1, 3, 9, 0)]",
        "[(0, 2, 4, 1, 0), (4, 2, 8, -2, 0), (8, 1, 9, 3, 1)]",
        "[(0, 2, 1, 4, False, False), (4, 2, -2, 8, False, False), (8, 1, 3, 9, True, False)]",
        "array([[0, 1],\n       [4, -2],\n       [8, 3]])",
    ),
]
TABLES = [
    (
        TWO,
        "sep=;\nepisode;state;reward\n1;A;1\n1;B;-2\n2;B;0,5",
        "Results, week 3, group B\n\n" + TABLE,
        "State and reward log\n" + TABLE,
        "# made by run.py, seed 3\n" + TABLE + "# the end, really, yes\n",
        "# " + TABLE,
        "```csv\n" + TABLE + "```",
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", ",,\n"),
        TABLE.replace(",", " , "),
        TABLE.replace(",", " "),
        TABLE.replace("2,B", "episode,state,reward\n2,B"),
        TABLE.replace("1,B", "\n1.0,B"),
        TABLE.replace("2,B", "1,end\n2,B") + "2,end,",
        'episode, state, reward\n1, "A", 1\n1, "B", −2\n2, "B", 1/2',
        'episode,state,reward,note\n1,A,1,"two\nlines"\n1,B,-2,\n2,B,"0,5",',
        "Episode #,State (S),Reward ($)\nEpisode 1,A,+1\nEpisode 1,B,-2\nEpisode 2,B,5e-1",
        "| ep | s | r |\n|--|--|--|\n|1|A|1|\n|1|B|-2|\n\n| ep | s | r |\n|--|--|--|\n|2|B|0.5|",
        "ep,s,r,info\n1,A,1,{'p': 1, 'q': 2}\n1,B,-2,{}\n2,B,0.5,{}",
        "Episode:,State:,Reward:\n1,A,1\n1,B,-2\n2,B,0.5",
        "   episode state  reward\n0        1     A     1.0\n"
        "1        1     B    -2.0\n2  2  B  0.5",
        "| **ep** | $S_t$ | $R_{t+1}$ |\n|-|-|-|\n| 1 | A | 1 |\n| 1 | B | -2 |\n| 2 | B | 0.5 |",
        "+--+--+--+\n| ep | s | r |\n+==+==+==+\n| 1 | A | 1 |\n| 1 | B | -2 |\n"
        "|2|B|.5|\n+--+--+--+",
        "ep  state  reward\n--  -----  ------\n1   A      1\n1   B      -2\n2   B      0.5",
        "state,reward,done\nA,1,FALSE\nB,-2,TRUE\nB,0.5,TRUE",
        "state,reward,done\nA,1,0.0\n\nB,-2,1.0\nB,0.5,1.0",
        "state,reward,done\nA,1,\nB,-2,yes\nB,0.5,yes",
        "state,reward,done\nA,1,0\nB,-2,0\nT,,1\nB,0.5,0\nT,,1",
        "state,reward,done\nA,1,0\nB,-2,1\nT,,\nB,0.5,1\nT,,",
        "t,state,reward\n0,A,1\n1,B,-2\n0,B,0.5",
        "ep,s,r\n１,A,1\n1,B,-2\n2,B,0.5",
        "ep,s,r,time\n1,A,1,52\n1,B,-2,31\n2,B,0.5,44",
        "episode，state，reward\n1，A，1\n1，B，－２\n2，B，0.5",
        "state,reward,episode_starts\nA,1,True\nB,-2,False\nB,0.5,True",
        'ep,states,rewards\n1,"A,B","1,-2"\n2,B,0.5',
        "\\begin{tabular}{ccc}\n\\hline\n\\textbf{Episode} & State & Reward \\\\ \\hline\n"
        "1 & A & 1 \\\\\n1 & B & $-2$ \\\\\n2 & B & 0.5 \\\\\n\\end{tabular}",
        "episode,trajectory\n1,A+1 -> B-2\n2,B+0.5",
        'Episode,Steps,Return\n1,"A, 1, B, -2",-1\n2,"B, 0.5",0.5',
        "| States | Rewards |\n|--|--|\n| A, B, end | 1, -2 |\n| B, end | 0.5 |",
        "ep,s,r\n9007199254740992,A,1\n9007199254740992,B,-2\n9007199254740993,B,0.5",
        "Episode 1\nstate,reward\nA,1\nB,-2\n\nEpisode 2\nstate,reward\nB,0.5",
        "state\treward\nEpisode 1\t\nA\t1\nB\t-2\nEpisode 2\t\nB\t0.5",
        "episode,obs,reward,next_obs\n1,A,1,B\n1,B,-2,T\n2,B,0.5,T",
        "episode,states,rewards\n1,\"['A', 'B']\",\"[1, -2]\"\n2,['B'],[0.5]",
        "episode,steps\n1,\"[('A', 1), ('B', -2)]\"\n2,\"[('B', 0.5)]\"",
    ),
    (
        GRID,
        ',episode,state,reward\n0,1,"(0, 0)",-1\n1,1,"(np.int64(0), np.int64(1))",5',
        "episode,state,reward\n1,[0 0],-1\n1,[0 1],np.float64(5.0)",
        "episode,state,reward\n1,[0, 0],-1\n1,[0,1],5",
        "episode state reward\n1 (0, 0) -1\n1 (0, 1) 5",
        'episode,state,reward,note\n1,(0, 0),-1,"a, b"\n1,(0, 1),5,',
    ),
    (
        [[("A", 1000), ("B", 2.5)]],
        'ep,s,r\n1,A,"1,000"\n1,B,2.5',
        "ep;s;r\n1;A;1.000\n1;B;2,5",
        "ep;s;r\n1;A;1 000\n1;B;2,50",
        'ep,s,r\n1,A,"1,000.00"\n1,B,2.500',
    ),
    ([[("A", 1.125), ("B", 2.5)]], "ep;s;r\n1;A;1,125\n1;B;2,5"),
    ([[("#1", 1), ("Mean street", 2), ("Sum", 4)]], "s,r,done\n#1,1,0\nMean street,2,0\nSum,4,1"),
    ([[("Total eclipse", 1)]], "s,r,done\nTotal eclipse,1,1"),
    ([[("gamma", 1), ("--", 2)]], "s,r,done\ngamma,1,\n--,2,1"),
    ([[("Class 1", 1), ("Pub", 2)]], "ep  state    reward\n1   Class 1  1\n1   Pub      2"),
]
SEQUENCES = [
    (
        TWO,
        "A,1,B,-2,\nB,0.5,",
        "A 1 B -2\nB 0.5",
        "A\t1\tB\t-2\nB\t0.5\t\t",
        "A;1;B;-2\nB;0.5",
        "A+1 B-2\nB+0.5",
        "A+1, B-2\nB+0.5",
        "A + 1 → B − 2\nB + 1/2",
        "A+1 → B-2\nB+0,5",
        "A 1 -> B -2\nB 0.5",
        "A: 1, B: -2\nB: 0.5",
        "A(1) -> B(-2)\nB(0.5)",
        "A (r=1) => B (r=-2) => end\nB (r=0.5) => end",
        "A, 1 -> B, -2\nB, 0.5",
        "A -> 1 -> B -> -2 -> end\nB -> 0.5 -> end",
        "A --1--> B ---2--> end\nB --0.5--> end",
        "A → (+1) → B → (-2) → end\nB → (0.5) → end",
        "A+1 \uf0e0 B-2\nB+0.5",
        "=== Episode 1 ===\nstate=A reward=1\nstate=B reward=-2\n"
        "--- Episode 2 ---\nstate=B reward=0.5",
        "Episode 1: A\t1\n\tB\t-2\nEpisode 2: B\t0.5",
        "> A, 1, B, -2\n> B, 0.5",
        "o A, 1, B, -2\no B, 0.5",
        "$A, 1, B, -2, \\bot$ % the long one\n$B, 0.5, \\bot$",
        "Episode 1: A 1 B -2\nEpisode 2; B 0.5",
        "A left 1 B up -2\nB up 0.5",
        "| Episode | Path | Rewards |\n|-|-|-|\n| 1 | A → B → T | 1, -2 |\n| 2 | B → T | 0.5 |",
        "A --up, +1--> B --up, -2--> end\nB --up, 0.5--> end",
        "A, 1, B, -2 (terminal, G = -1)\nB, 0.5 (the episode ends)",
        "A -[+1]-> B -[-2]-> T\nB --(0.5)--> T",
        "A -(left, 1)-> B -(up, -2)-> T\nB -(up, 0.5)-> T",
        "A, left, 1, B, up, -2, T\nB, up, 0.5, T",
        "A, 0, 1, B, 1, -2\nB, 0, 0.5",
        "(A, 1), (B, -2)\n(B, 0.5)",
        "(A,1) (B,-2)\n(B,0.5)",
        "('A', 1), ('B', -2)\n('B', 0.5)",
        "(('A', 1), ('B', -2))\n(('B', 0.5),)",
        "(A, up, 1, B), (B, up, -2, T)\n(B, up, 0.5, T)",
        "⟨A, 1, B, -2⟩\n⟨B, 0.5⟩",
        "{A, 1, B, -2}\n{B, 0.5}",
        "[A, 1] -> [B, -2]\n[B, 0.5]",
        "1. A, 1, B, -2\n2. B, 0.5",
        "1: A, 1, B, -2\n2: B, 0.5",
        "- A+1 -> B-2\n- B+0.5",
        "E1: A, 1, B, -2\nE2: B, 0.5",
        "➤ A+1 → B-2\n➤ B+0.5",
        "→ A, 1, B, -2\n→ B, 0.5",
        "① A，1，B，－2\n② B，0.5",
        "1 A, 1, B, -2\n2 B, 0.5",
        "1,A,1,B,-2\n2,B,0.5",
        "[1] A, 1, B, -2\n[2] B, 0.5",
        "E1 A+1 -> B-2\nE2 B+0.5",
        "A+1 -> B-2, Total: -1\nB+0.5 => G=0.5",
        "State A, reward 1, State B, reward -2\nState B, reward 0.5",
        '"A,1,B,-2"\n"B,0.5"',
        "A → B → T with rewards 1, -2\nB → T | rewards 0.5",
        "A+1 -> B-2 -> end (G = -1)\nB+0.5 (game over)",
        "Episode 1: A, 1, B,\n-2\nEpisode 2: B, 0.5",
        "τ₁ = (A, 1, B, -2)\nτ₂ = (B, 0.5)",
        "Ep. 1 - A, 1, B, -2\nEp. 2 - B, 0.5",
        "Episode 1:\nA, 1, B, -2\nEpisode 2:\nB, 0.5",
        "Episode 1: A, 1\nEpisode 1: B, -2\nEpisode 2: B, 0.5",
        "S0=A, R1=1, S1=B, R2=-2\nS0=B, R1=0.5",
        "A+1 ->\n  B-2 -> end\nB+0.5 -> end",
        "A+1\n -> B-2\nB+0.5",
        "A_{+1} \\to B_{-2}\nB_{+.5}",
        "A, 1, B, -2 -> end\nB, 0.5 -> end",
        "Step 0 | State: A | Reward: 1 | Done: False\nStep 1 | State: B | Reward: -2 | Done: True\n"
        "Step 0 | State: B | Reward: 0.5 | Done: True",
        "s=A a=0 r=1 done=False\ns=B a=1 r=-2 done=True\ns=B a=1 r=0.5 done=True",
        "Episode 1\nstate: A, reward: 1, action: 0\nstate: B, reward: -2, action: 1\n"
        "Episode 2\nstate: B, reward: 0.5, action: 1",
        "Episode 1\nStep 0: r=1, s='A'\nStep 1: r=-2, s='B'\nEpisode 2\nStep 0: r=0.5, s='B'",
        "Episode: 1 | State: A | Reward: 1\nEpisode: 1 | State: B | Reward: -2\n"
        "Episode: 2 | State: B | Reward: 0.5",
        "Episode 1\nStep 0: A, 1\nStep 1: B, -2\nEpisode 2\nStep 0: B, 0.5",
        "state\tA\tB\tT\nreward\t1\t-2\t\nstate\tB\nreward\t0.5",
        "| State | A | B |\n|---|---|---|\n| Reward | 1 | -2 |\n\n| State | B |\n| Reward | .5 |",
        "# two episodes\nA, 1, B, -2  # the first\n\nB, 0.5",
        "```\nA+1 -> B-2\nB+0.5\n```",
        "$A, 1 \\to B, -2$ \\\\\n$B, \\frac{1}{2} \\rightarrow \\mathrm{end}$",
        "\\[ A \\overset{1}{\\to} B \\stackrel{-2}{\\longrightarrow} T \\]\n"
        "B \\xrightarrow{r=0.5} T",
        "A \\xrightarrow[1]{\\text{up}} B \\xrightarrow[-2]{\\text{up}} T\n"
        "B \\xrightarrow[.5]{up} T",
        "A \\xrightarrow{up, 1} B \\xrightarrow{up, -2} T\nB \\xrightarrow{up, \\frac{1}{2}} T",
        "states: A B\nactions: up up\nrewards: 1 -2\nstates: B\nactions: up\nrewards: 0.5",
    ),
    (
        [*ONE, [("B", 3)], [("B", 3)]],
        "A, 1, B, -2\nB, 3 ×2",
        "A, 1, B, -2\nB, 3, 2 times",
        "A+1 -> B-2\nB+3 -> end x2",
        "A, 1, B, -2\nB, 3 (twice)",
        "A, 1, B, -2\n(x2) B, 3",
        "A, 1, B, -2\nB, 3  # 2 times",
        "This occurs once:\nA, 1, B, -2\nThis occurs 2 times:\nB, 3",
        "Episode 1\nA, 1, B, -2\nEpisodes 2-3\nB, 3",
        "1 × (A, 1, B, -2)\n2 × (B, 3)",
        "Type 1 (observed once): A, 1, B, -2\nType 2 (observed 2 times): B, 3",
        "One episode: A, 1, B, -2\nTwo episodes: B, 3",
        'trajectory,count\n"A,1,B,-2",1\n"B,3",2',
    ),
    ([[("A*", 1), ("A", 2)]], '"A*", 1, A, 2'),
    ([[("A", -1), ("A", -1), ("B", -1)]] * 2, "A-1 -> A-1 -> B-1\nA-1 -> A-1 -> B-1"),
    (ONE, "A, 1, B, -2", "R(A) = 1, R(B) = -2\nA -> B -> end", "A, B\nRewards: {A: 1, B: -2}"),
    (
        GRID,
        "(0,0), -1, (0,1), 5",
        "((0,0), up, -1), ((0,1), up, 5)",
        "(0,0) -(-1)-> (0,1) -(5)-> (1,1)",
        "[0,0] -1 -> [0,1] +5",
        "rewards: (0,0)=-1, (0,1)=5\n(0,0) (0,1) (1,1)",
    ),
    (NUMBERED, "0+1 -> 4-2 -> 8+3", "0 -(1)-> 4 -(-2)-> 8 -(3)-> 9", "(0, 1), (4, -2), (8, 3)"),
    ([[("S_1", 1), ("s_2", 2)]], "S_1 \\xrightarrow{1} s_{2} \\xrightarrow{2} s_T"),
    ([[("room-1", 1), ("room-2", 2)]], "room-1, 1, room-2, 2", "room-1 +1 -> room-2 +2"),
    ([[("Class 1", -2), ("Pub", 1)]], "Class 1, -2, Pub, 1", "Class 1 (-2) → Pub (+1) → Sleep"),
    ([[("S", 1), ("R", 2)], [("R", 3)]], "S, 1, R, 2, T\nR, 3, T"),
    ([[("Game 1", 1), ("Game 2", 2)]], "Game 1, 1, Game 2, 2", "Game 1 (+1) -> Game 2 (+2)"),
    ([[("gamma", 1), ("beta", 0)]], "gamma, 1, beta, 0", "gamma 1 -> beta 0"),
    (GRID, "(0,0) -1 -> (0,1) +5 -> (0,2)", "(0,0) -1 -> (0,1) +5 -> (0,2) (goal)"),
    (NUMBERED, "Hand 1: states 0, 4, 8; rewards 1, -2, +3"),
    (ONE, "rewards: A=1 B=-2 C=9\nA B"),
    ([[("A+", 1), ("B-", -2)]], "A+ (+1) -> B- (-2) -> exit"),
    (
        TWO,
        "A+1 → B−2 → terminate    B+0.5 → terminate",
        "A+1 ⇝ B−2 ⇝ terminate and B+0.5 ⇝ terminate",
        "A → B with rewards 1, -2\nB with rewards 0.5",
        "states A, B and rewards 1, -2\nstates B and rewards 0.5",
        "A → B (1, -2)\nB (0.5)",
        "A, 1, B, -2  Return: -1\nB, 0.5, end, Return: 0.5",
        "A, 1, B, -2 - terminal\nB, 0.5 [done]",
        "2 episodes: A, 1, B, -2; B, 0.5",
        "> Ep 1: A+1 ->\n> B-2 -> end\n> Ep 2: B+0.5 -> end",
        "A، 1، B، -2\nB، 0.5",
        "A → B → T   r = [1, -2]\nB → T   r = [0.5]",
        "A-B-T (rewards 1, -2)\nB-T (rewards 0.5)",
        "A+1 -> B-2 = -1\nB+0.5",
        "episode,states,rewards\n1,A B,1 -2\n2,B,0.5",
        'Name,Your episode\nSam,"A, 1, B, -2"\nKim,"B, 0.5"',
        "[（'A'，1），（'B'，-2）]\n[（'B'，0.5）]",
        "## Episode 1\nA, 1, B, -2\n## Episode 2\nB, 0.5",
        "•\tA, 1, B, -2\n•\tB, 0.5",
        "A+1 ->\n-> B-2 -> end\nB+0.5 -> end",
        "States: [A, B]\nRewards: [1, -2]\nStates: [B]\nRewards: [0.5]",
        "s=A, r=1, s=B, r=-2\ns=B, r=0.5",
        'My runs\nepisode,seed\n"A, 1, B, -2",7\n"B, 0.5",8',
        '{"states": ["A", "B", "B"], "rewards": [1, -2, 0.5], "episode_lengths": [2, 1]}',
        '{"states": ["A", "B", "B"], "rewards": [1, -2, 0.5], "episode_ends": [2, 3]}',
    ),
    (
        [[("A", 0), ("B", 0)], *[[("B", 1)]] * 3],
        *(
            f"A, 0, B, 0\n{line}"
            for line in (
                "B, 1 (thrice)",
                "B, 1 — seen 3 times",
                "B, 1 # occurs three times",
                "B, 1 repeat 3",
                "3 mal: B, 1",
                "B，1（3次）",
                "Three episodes of B, 1",
                "Episodes 2, 3 and 4: B, 1",
            )
        ),
        "(A, 0), (B, 0)\n(B, 1) × 3",
        "| Episode | Seen |\n|--|--|\n| A,0,B,0 | once |\n| B,1 | 3 times |",
        "Episode\tTimes observed\nA,0,B,0\t1\nB,1\t3",
        "Episode 1 (2 time steps): A, 0, B, 0\nEpisode 2 (3 times): B, 1",
    ),
    (
        [[("Episode 2", 2), ("B", 2)], [("B", -1), ("Episode 2", 1)]],
        "Episode 2,2,B,2,end (terminal)\nB,-1,Episode 2,1,end (terminal)",
    ),
    ([[("A", 1)], [("B", 2)]], "A+1 -> end\nB+2 -> end", "Episode 1: A, 1\nEpisode 2: B, 2"),
]


@each(LITERALS + TABLES + SEQUENCES)
def test_reads_without_a_question_or_a_notice(text, expected):
    found = reading(text)
    assert (list(found.episodes), found.notices, found.gamma) == (expected, (), None)


@each(
    [
        (
            0.9,
            "γ = 0.9\n" + TABLE,
            TABLE + "gamma,0.9,\n",
            "Discount factor (γ): 0.9,,\n" + TABLE,
            "gamma;0,9;\nep;s;r\n1;A;1\n1;B;-2\n2;B;0,5",
            "# gamma=0.9\n" + TABLE,
            "Let $\\gamma = 0.9$.\nA+1 -> B-2\nB+0.5",
            "Q3. Use gamma = 0.9.\nA+1 -> B-2\nB+0.5",
            "A, 1, B, -2\nB, 0.5\ndiscount = 9/10",
            "A, 1, B, -2\nB, 0.5 (γ = 90%)",
            "Input: episodes = [[['A', 1], ['B', -2]], [['B', 0.5]]], gamma = 0.9",
            "GAMMA: float = .9\n[[('A', 1), ('B', -2)], [('B', 0.5)]]",
            '{"gamma": 0.9, "episodes": [[["A", 1], ["B", -2]], [["B", 0.5]]]}',
            '{"config": {"gamma": 0.9}, "episodes": [[["A", 1], ["B", -2]], [["B", 0.5]]]}',
            '{"gamma": 0.9, "states": [["A", "B"], ["B"]], "rewards": [[1, -2], [0.5]]}',
            "gamma = 0.9\nstates = [['A', 'B'], ['B']]\nrewards = [[1, -2], [0.5]]",
        ),
        (None, "γ = 1.5\n" + TABLE, "γ = 1 - 0.1\n" + TABLE, "γ = 0.5\nγ = 0.9\n" + TABLE),
    ]
)
def test_takes_gamma_from_the_text(text, expected):
    found = reading(text)
    assert (list(found.episodes), found.gamma) == (TWO, expected)
    assert expected or "γ" in found.notices[0]


@each(
    [
        ("Skipped line 5", TABLE + "Total,,-0.5", TABLE + "By Ann,,", TABLE + "2 Total,,0.5"),
        ("Skipped line 5", TABLE + ",,-0.5\n", TABLE + "Total,0,3\n\n", TABLE + "# 3,C,1"),
        ("Skipped line 1", "0,C,7\n" + TABLE, "Homework 3, part two\nA, 1, B, -2\nB, 0.5"),
        ("Skipped line 1", "actions = [0, 1]\nepisodes = [[('A', 1), ('B', -2)], [('B', 0.5)]]"),
        ("Skipped line 2", "[[('A', 1), ('B', -2)], [('B', 0.5)]]\nC, 1, D, 2"),
        ("Skipped line 3", "a = [('A', 1), ('B', -2)]\nb = [('B', 0.5)]\nepisodes = [a, b]"),
        ("Skipped line 1", "Week 3, 2024\nA, 1, B, -2\nB, 0.5"),
        ("Skipped line 3", "A, 1, B, -2\nB, 0.5\nWhat is V(A)?"),
        ("Episode 2 was cut off", "s,r,done\nA,1,0\nB,-2,1\nB,0.5,0"),
        (
            "Episode 2 was cut off",
            '{"s": ["A", "B"], "r": [1, -2], "truncated": false}\n'
            '{"s": ["B"], "r": [0.5], "truncated": true}',
            '{"steps": [["A", 1], ["B", -2]], "truncated": false}\n'
            '{"steps": [["B", 0.5]], "truncated": true}',
            "A+1 -> B-2 -> end\nB+0.5 -> ...",
            "A, 1, B, -2\nB, 0.5 (cut off)",
            "ep,s,r,outcome\n1,A,1,\n1,B,-2,won\n2,B,0.5,timeout",
            "[[('A', 1), ('B', -2)], [('B', 0.5), ...]]",
        ),
        ("Skipped line 2", "[('A', 1), ('B', -2)]\n#('C', 3)]\n[('B', 0.5)]"),
        ("Skipped line 1", "State 1,Reward 1,State 2,Reward 2\nA,1,B,-2\nB,0.5,,"),
        ("Skipped line 1", "Walk, then run\nA+1 -> B-2, end\nB+0.5"),
        ("Skipped line 3", "• A+1 → B-2 → terminate\n• B+0.5 → terminate\nEstimate V(A) and V(B)."),
        ("Skipped line 1", "Question 3 (10 points)\nA, 1, B, -2\nB, 0.5"),
        ("Skipped line 1", "Example 6.4: You are the Predictor\nA, 1, B, -2\nB, 0.5"),
        ("Skipped line 1", "Set x = 4\nA+1 -> B-2\nB+0.5", "My runs (Monday)\nA 1 B -2\nB 0.5"),
        ("Skipped line 5", "Episode 1\nA, 1, B, -2\nEpisode 2\nB, 0.5\nEpisode 3"),
        ("read as terminal", "A, 1, B, -2\nB, 0.5, A"),
        ("put together by", "ep,t,state,reward\n1,0,A,1\n2,0,B,0.5\n1,1,B,-2"),
        ('in the order of "t"', "ep,t,state,reward\n1,1,B,-2\n1,0,A,1\n2,0,B,0.5"),
        ("Skipped line 2", "[[('A', 1), ('B', -2)], [('B', 0.5)]]\nExpected: {'A': -1, 'B': 2}"),
        ("not the next state", "ep,s,r,sp\n1,A,1,C\n1,B,-2,T\n2,B,0.5,T"),
    ]
)
def test_announces_what_it_leaves_out_or_doubts(text, expected):
    found = reading(text)
    assert list(found.episodes) == TWO
    assert expected in " ".join(found.notices)


@each(
    [
        ("Is each line", "A,1\nB,2", "A, up, 1\nB, up, 2", "A, 1; B, 2", "('A', 1)\n('B', 2)"),
        (
            "Is each line",
            "A, up, 1, B\nB, up, 2, C",
            "A -(1)-> B\nB -(2)-> C",
        ),
        ("What are the fields", "1,A,1\n1,B,2\n2,A,3", "A -(1,5)-> B -(2,5)-> end"),
        ("a total", TABLE + ",Total,-0.5", "ep,s,r\n1,A,1\n1,B,2\n1,Σ,3\n2,A,4\n2,Σ,4"),
        ("a total or a note", TABLE + ",Suma,-0.5", TABLE + ",gamma,0.9"),
        ("a remark, or", "Aufgabe 2\nA 1 B -2\nB 3", "A: 1, B: -2\nalpha: 0.1", "A 1 B 2\nG 3"),
        ("runs mixed", "student,ep,s,r\nAnn,1,A,1\nAnn,1,B,2\nBob,1,A,5"),
        ("order of the steps", "ep,timestamp,s,r\n1,10:02:00,B,-2\n1,10:01:00,A,1"),
        ("Nothing marks", '{"states": ["A", "B", "B"], "rewards": [1, 2, 3], "masks": [1, 0, 0]}'),
        ("Write a count as", "A,0,B,0,1\nB,1,3"),
        ("lost its sign", "A,1,B,-2\nB,0.5,C 3", "0+1 -> 4-2 -> 83\n4+1", "A+1 -> C3"),
        ("runs mixed", "kid,ep,s,r\nAnn,1,A,1\nAnn,2,B,2\nBob,2,A,5\nBob,2,B,1"),
        ("a total", TABLE + "2,Toplam,-0.5"),
        ("runs mixed", "env,s,r,done\n0,A,1,0\n1,B,-2,1\n0,B,0.5,1"),
        ("runs mixed", "who,ep,s,r\nx,1,A,1\ny,1,A,5\nx,1,B,2\ny,1,B,6"),
        ("order of the steps", "ep,time,s,r\na,2024-01-02 10:00,B,-2\na,2024-01-01 10:00,A,1"),
        ("order of the steps", "ep,s,r,time\n1,A,1,2\n1,B,2,1", "ep,s,r,t\n1,A,1,20\n1,B,2,18"),
        ("on leaving its state, or", "A, 0, B, 1, T, -2\nB, 0, T, 3"),
        ("Which column holds the state", "ep,was,r,state\n1,A,1,B\n1,B,2,C\n1,C,3,T"),
        ("run on", "A+1 -> B-2\nA+3 -> end\nB+4 -> end"),
        ("other episode ids", "ep,s,r\n1,A,1\n1,B,-2\n#REF!,B,0.5", "ep,s,r\nNaN,A,1\n1,B,2"),
        ("flagged as done", "ep,s,r,done\n1,A,1,1\n1,B,2,0\n1,C,3,1"),
        ("run on", "A, 1, B, 2,\nC, 3", "1. A, 1, B, 2\nC, 3\n2. B, 1"),
        ("What are the fields", "0, 1, 1, 1\n2, 0", "1 -> 2 -> 3", "0,1,5,3\n3,1,5,4\n4,0,2,0"),
        ("What are the fields", "A,0,B,1\nB,1,C,2\nC,0,D,1"),
        ("pairs", "(0,0) -> (0,1) -> (1,1)"),
        ("each heading", "Run 1\nA, 1, B, 2\nB, 3\nRun 2\nA, 4"),
        ("Nothing marks", "s,r\nA,1\nB,2", '{"s": "A", "r": 1}\n{"s": "B", "r": 2}'),
        ("Nothing marks", "t,s,r\n0,A,1\n1,B,2", "s,r,done\nA,1,?\nB,2,?", "s,r,done\nA,1,\nB,2,"),
        (
            "Nothing marks",
            '[{"g": 1, "s": 0, "r": 1}, {"g": 1, "s": 1, "r": 1}, {"g": 2, "s": 0, "r": 1}]',
        ),
        (
            "Nothing marks",
            "[('A', 'x', 1, 'B'), ('B', 'x', 1, 'T'), ('A', 'x', 1, 'B'), ('B', 'x', 1, 'T')]",
        ),
        ("comes back", "ep,t,s,r\n1,0,A,1\n2,0,B,1\n1,0,A,2"),
        ("Which column holds the reward", "ep,s,r,reward\n1,A,1,2", '[{"s": "A", "pay": 1}]'),
        ("Which column holds the state", '{"pos": [1, 2], "pay": [0, 1]}', "x;y\n1;2,5\n2;3"),
        ("Which of the 3", "Episode 1\nA 1 1\nB 2 3\nC 3 6\nEpisode 2\nB 2 2\nC -1 1"),
        ("Which of the 3", "[(0, 3, 0), (0, 3, 0), (0, 2, 0)]"),
        ("env.step", "[(4, 0.0, False, False, {'prob': 1}), (8, 1.0, True, False, {'prob': 1})]"),
    ]
)
def test_asks_when_two_readings_remain(text, expected):
    with pytest.raises(Ambiguous, match=expected) as caught:
        reading(text)
    assert caught.value.preview.rows
    for _, options in caught.value.choices:
        try:
            assert len(load([("", text.encode())], options).episodes)
        except Ambiguous as error:
            assert error.question != caught.value.question  # noqa: PT017


@each(
    [
        ("no episodes", "", " \n", "[]", "[[], []]", "{}", "γ = 0.9", '{"s": [], "r": [{}]}'),
        (
            "no rewards|No state has a reward",
            "hello",
            "A, B, C",
            "['A', 'B']",
            "Room 1 -> Room 2",
            "[[('A',)]]",
        ),
        ('Line 2.*"x" is not a finite', "A, 1, B, 2\nA, 1, B, x", "ep,s,r\n1,A,x\n1,B,1"),
        ("not a finite", "[('A', 1e101)]", "[('A', 1+2)]", "[('A', 1/0)]", "ep,s,r\n1,A,inf"),
        ("Line 2", "A+1 -> B+2\nA+1 -> B -> C+1", "A,1,B,2\nA,,B,2", "A,1,B,2\nA,1,2,B,3,C,4"),
        ("Line 2", "A+1 -> B+2\n(A+1 -> B+2", "[('A', 1),\n ('B', 2, 3), ('C', 1)]"),
        ("Line 2", "[('A', 1),\n ('B 2)]", "[('A', 1),\n ('B' 2)]"),
        ("Line 2", "ep,s,r\n1,A,0,5", "ep,s,r\n1,,1", 'ep,s,r,n\n1,A,1,"x\n1,B,2,y\n1,C,3,z'),
        (
            "Line 2",
            "rewards: A=1\nA B A",
            "States: A, B, C, D\nRewards: 1, 2",
            "A (rewards: 1)\n#1 (rewards: 0)",
        ),
        ("Line 3", "ep s r\n1 A 1\n  B 2", "ep,s,r\n1,A,1\n...,...,...\n9,B,2"),
        ("Line 1", "A, 0, B, 0   B, 1\nB, 1   B, 1", "A, 0, B, 0\tB, 1", "r=1, s=A, r=2, s=B"),
        ("Line 1", "(['A', 'B'], [0, 1], [1, 2])", "S1 -> S2 (+1) -> S3 (+2)"),
        ("Line 2", "state,A,B,C\nreward,1,,3"),
        ("arrow or a comma is missing", "A +1 -> B -1  A +2 -> end", "A -(1)- B -(2)-> end"),
        ("arrow or a comma is missing", "A (-2) → B (0) A (+1) → end"),
        ("not an arrow", "A+2 > B-4", "A+1 -> B+2 ->> C+1"),
        ("with or without a minus", "A -1-> B -2-> end"),
        (
            "log of totals",
            "Episode:1 Score:21\nEpisode:2 Score:14",
            "Ep 1: reward 2\nEp 2: reward 1",
        ),
        ("log of totals", "Episode: 1, Reward: 2\nEpisode: 2, Reward: 3"),
        ("a count and several episodes", "3 episodes: A, 1; B, 2"),
        ("arrow or a comma is missing", "A 1 -> B 2 C 3 -> end"),
        ("expected a list", "[[('A', 1)], [('B', 2)], x]"),
        ("nested more than", "A, 1, " + "B(x" * 20 + ")" * 20 + ", 2"),
        ("Line 2", "Game 1: A 1 B 2\nGame 2: B 1:Park 10"),
        ("Line 3", "A 1 B 2\nB 1\nA 1 B 2, C 3"),
        ("Line", "A+1 B-2\nB+0.->"),
        ("holds steps too", "Ann\tBob\nA+1 -> B+2\tB+1 -> A+2"),
        ("may not be a state", "A, B yielding rewards 1, 2"),
        ('Line 1.*"B -2, C"', "A, 1, B -2, C, 5\nB, 3, C, 4"),
        ('Line 2: "1 .3." is not a number', "A, 0, B, 0\nB, 1 (3)"),
        ("table of transitions", "from,to,probability,reward\nA,B,0.5,1\nA,end,0.5,0"),
        ("table of transitions", "A,B,0.5,1\nA,end,0.5,0\nB,end,1,2", NEW_WORLD),
        ("first state apart", "Initial state: A\nstate=B, reward=1\nstate=T, reward=2"),
        ("has no reward", "Episode 1: A+1 -> B+2\nEpisode 2: to be added"),
        ("only one step has a reward", "C → D → E → R, +1\nC → B → A → L, 0"),
        ("on arriving", "A → B (+1) → End (+3)"),
        ("side by side", "State\tReward\tState\tReward\nA\t1\tB\t4"),
        ("env.reset", "[((0, {'prob': 1}), 1, 0), (4, 1, 1)]"),
        ("not written like the other", "A+1 -> B: 2 -> C+3"),
        ("comma is missing", "A \\xrig+htarrow{0} B \\xrightarrow{2} T"),
        ("Line 1.*put # before it", "Walk -> run, 2 ways\nA, 1, B, 2\nB, 0, C, 4"),
        ("not an arrow", "A -(1)x> B -(2)-> end\nB -(1)-> end", "A -(1).> B -(2)-> end"),
        ('"A2" has no reward. An episode', "A+3 -> A2 -> B-4\nB-2 -> A+3"),
        ("bracket is not closed", "Home 5 Home 2 (\n0, 1) 0 Home 3\nHome 0 (0, 1) 2"),
        ("separators are mixed", "A:1 B:2 C:5 | B:0 C:3"),
        ("comma is missing", "A: 1, B: 0.5. C: 2\nB: 1", "A -(1)x>B -(2)-> end"),
        ("Line 1", "A 1 (0, 1) - (0, 2) 3\nA 2"),
        ("If rewards come on arriving", "A → B (r=1) → C (r=2)\nB → C (r=0)"),
        ("not a finite number", "B,1#,C,2\nB,0.5,C,0.5", "B 0 P -1 C 0\nA x B -1 B 0"),
        (
            "Line 1",
            "A, 1, B, 2 (3)\nB, 0, A, 1 (2)",
            "B, up, C, -1  E, up, C, -1\nC, up, D, 1  C, up, A, 1",
        ),
        ("thousands or decimals", 'ep,s,r\n1,A,"1,000"'),
        ("comma is missing", "[('A', 1) ('B', 2)]"),
        ("not data", "[[('B', 1)] * 6]", "[('A', 1) for _ in range(3)]"),
        ("not data", "reversed([('A', 1), ('B', 2)])", "[('A', __import__('os'))]"),
        ("not added or multiplied", "[[('B', 1)]] * 6", "6 * [[('B', 1)]]"),
        ("Line 2: a list has a stray", *(f"[('A', 1)]\n[{mark}('C', 1)]" for mark in ":=")),
        ('5" is not a number', "A, $5, B, $3", "A, -€5, B, €3"),
        ("Write 1.5 for", "A 1 1/2, B -1", "A 2 1/2 -> B 2"),
        ("Line 3: it is not states and then", "A B | 1 2\nB A | 3 4\nA B | 1 7o"),
        ('Line 2: "Average 3" is not data', "[[('A', 1)],\nAverage 3\n[('B', 1)]]"),
        ("a quote is wrong", *(f"[('A', 1), ({b}, 2)]" for b in ("‘B’", "“B”", "B'"))),
        ("a comma is missing in", "A: 1, A: 0.5.B: 2, A: 1", "A+1, A+0.5.B+2, A+1"),
        ("a comma is missing in", "A+1 1/2 -> B+2", "A 1 -> B 0.5.C 2 -> A 1"),
        ("not opened", "[('A', 1)]]"),
        ("does not match", '{"r": [[1], [2]], "ep": []}', '{"states": ["A"], "rewards": [1, 2]}'),
        ("twice", '[{"s": "A", "r": 1, "r": 2}]'),
    ]
)
def test_refuses_with_the_cause(text, expected):
    with pytest.raises(ReadError, match=expected) as caught:
        reading(text)
    assert not isinstance(caught.value, Ambiguous)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (" A ", "A"),
        ("007", "007"),
        ("[0,1]", "(0, 1)"),
        ("( 14 , 6 , false )", "(14, 6, False)"),
        ("((0,1),[2,3])", "((0, 1), (2, 3))"),
        ('["a, b",1]', "('a, b', 1)"),
        ("(np.int64(3), np.True_)", "(3, True)"),
        ("[0. 1.]", "(0., 1.)"),
        ("(3,)", "(3,)"),
        ("x=np.int64(1) y", "x=1 y"),
        ("(a) or (b, c)", "(a) or (b, c)"),
        ("[link](x,y)", "[link](x,y)"),
    ],
)
def test_a_state_has_one_label_however_it_is_typed(text, label):
    assert clean_label(text) == clean_label(label) == label


@pytest.mark.parametrize(
    "text",
    [
        "Episode 1: A B end\nRewards: 1 -2\nEpisode 2: B end\nRewards: 0.5",
        "A, B, T\n1, -2\n\nB, T\n0.5",
        "A -> B -> T\n+1 -2\nB -> T\n+0.5",
    ],
)
def test_a_line_of_states_over_a_line_of_rewards_needs_no_labels(text):
    assert list(reading(text).episodes) == TWO


def test_says_when_every_episode_has_one_step():
    (notice,) = reading('{"states": [[0], [4], [8]], "rewards": [[0], [0], [1]]}').notices
    assert "Every episode has one step" in notice


@pytest.mark.parametrize("labels", [("(a)", "(b)"), ("a)", "b)"), ("i.", "ii."), ("(A)", "(B)")])
def test_a_lettered_list_of_episodes_loses_its_letters(labels):
    text = "{} A, r=1, B, r=-2, T\n{} B, r=0.5, T".format(*labels)
    assert list(reading(text).episodes) == TWO


def test_a_table_with_no_marks_suggests_a_column_that_looks_like_ids():
    with pytest.raises(Ambiguous, match='episode="visit"'):
        reading("visit,state,reward\nV7,A,1\nV7,B,-2\nV3,B,0.5")
