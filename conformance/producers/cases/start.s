# The start-up code of every case. It has no debug information, and the programs need no library.
    .text
    .globl _start
    .type _start, @function
_start:
    call run
    mov $60, %eax
    xor %edi, %edi
    syscall
    .size _start, . - _start
    .section .note.GNU-stack, "", @progbits
