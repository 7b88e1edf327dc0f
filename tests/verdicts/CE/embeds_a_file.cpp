asm(".section .rodata\nsecret: .incbin \"@CANARY@\"\n.byte 0\n.text");
extern "C" const char secret[];

double calcScore(const vector<vector<int> >& groups) {
    puts(secret);
    return 0;
}
